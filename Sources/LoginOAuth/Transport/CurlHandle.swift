#if !canImport(Darwin)
    internal import CCurl
    import Redux

    /// A libcurl easy handle that is set up for one request, and the memory that it points to.
    final class CurlHandle {
        /// The values of `CURLOPT_…`.
        private enum CurlOption: Int32 {
            case forbidReuse = 75
            case noSignal = 99
            case connectTimeoutMilliseconds = 156
            case pathAsIs = 234
            case suppressConnectHeaders = 265
            case quickExit = 322
            case writeData = 10001
            case url = 10002
            case proxy = 10004
            case errorBuffer = 10010
            case httpHeader = 10023
            case headerData = 10029
            case customRequest = 10036
            case caInfo = 10065
            case acceptEncoding = 10102
            case copyPostFields = 10165
            case writeFunction = 20011
            case headerFunction = 20079
        }

        /// The values of `CURLE_…` that have a failure of their own.
        private enum CurlCode: Int32 {
            case ok = 0
            case unresolvedProxy = 5
            case unresolvedHost = 6
            case noConnection = 7
            case timedOut = 28
            case handshake = 35
            case untrustedPeer = 60
            case badEncoding = 61
            case badCAFile = 77
            case proxyHandshake = 97
            case clientCertificate = 98
        }

        let easy: UnsafeMutableRawPointer
        private let curl: Libcurl
        private let url: ServerURL
        private let reader = ResponseReader()
        /// The buffer for libcurl's error message, whose size must be `CURL_ERROR_SIZE`.
        private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: 256)
        private var headers: UnsafeMutableRawPointer?

        init?(_ curl: Libcurl, request: HTTPRequest, caFile: String?) {
            guard let easy = curl.easy_init() else { return nil }
            self.curl = curl
            self.easy = easy
            url = request.url
            errorText.initialize(to: 0)
            set(.errorBuffer, errorText)
            setConnection(for: request, caFile: caFile)
            setMessage(request)
            setReader()
        }

        deinit {
            curl.easy_cleanup(easy)
            curl.slist_free_all(headers)
            errorText.deallocate()
        }

        /// The response or the failure, given the code that libcurl ended the request with.
        func outcome(code: Int32) -> Result<HTTPResponse, TransportFailure> {
            if reader.isOverLimit {
                return reader.response.map { .success($0) } ?? .failure(.unreadable)
            }
            return switch CurlCode(rawValue: code) {
            // libcurl also reports success for headers that end before their blank line.
            case .ok: reader.response.map { .success($0) } ?? .failure(.broken)
            case .unresolvedProxy: .failure(.unresolvedProxy)
            case .unresolvedHost: .failure(.unresolvedName)
            case .noConnection: .failure(causeInErrorText ?? .noConnection)
            case .timedOut: .failure(.timedOut)
            case .handshake: .failure(causeInErrorText ?? .handshake)
            case .untrustedPeer: .failure(.certificate(detail: printableErrorText))
            case .badEncoding: .failure(.unreadable)
            case .badCAFile: .failure(.unusableCAFile)
            case .proxyHandshake: .failure(.proxyRefusal(status: nil))
            case .clientCertificate: .failure(.clientCertificate)
            case nil: .failure(causeInErrorText ?? .broken)
            }
        }

        /// The causes that have no code of their own, so that only libcurl's message tells them.
        /// The message itself is not shown, since it may quote the proxy's password.
        private var causeInErrorText: TransportFailure? {
            let text = printableErrorText
            if text.contains("CONNECT") {
                let status = text.firstMatch(of: /(?:response|code) ([0-9]{3})/)
                return .proxyRefusal(status: status.flatMap { Int($0.1) })
            }
            if text.contains(/certificate (is )?required|alert bad certificate/.ignoresCase()) {
                return .clientCertificate
            }
            // Some versions name the proxy in place of the server, and later ones after "via".
            guard let peer = text.firstMatch(of: /connect to (\S+) port ([0-9]+)( via )?/) else {
                return nil
            }
            let isServer =
                url.origin.hasSuffix("//\(peer.1.lowercased()):\(peer.2)") && peer.3 == nil
            return isServer || !url.isEncrypted ? nil : .unreachableProxy
        }

        /// libcurl's error message without unprintable characters, since it may quote the server's
        /// certificate.
        private var printableErrorText: String {
            String(cString: errorText).filter { String($0).fitsInHeader }
        }

        private func setConnection(for request: HTTPRequest, caFile: String?) {
            // Plain HTTP is allowed only because it stays on this machine, which a proxy would
            // undo.
            if !request.url.isEncrypted { set(.proxy, "") }
            if let caFile { set(.caInfo, caFile) }
            // `RequestTimer` limits the request. libcurl's only default limit, 300 s to connect,
            // would count time during which the process is stopped, and it cannot be turned off.
            set(.connectTimeoutMilliseconds, number: Int(Int32.max))
            // With `quickExit`, cancelling does not wait for a DNS look-up to end.
            for flag in [CurlOption.forbidReuse, .noSignal, .suppressConnectHeaders, .quickExit] {
                set(flag, number: 1)
            }
        }

        private func setMessage(_ request: HTTPRequest) {
            set(.url, request.url.url.absoluteString)
            set(.pathAsIs, number: 1)
            set(.customRequest, request.method.rawValue)
            set(.acceptEncoding, "gzip")
            if request.method != .get { set(.copyPostFields, request.body?.text.reveal() ?? "") }
            // To libcurl, `Name;` is an empty header, and `Name:` turns off one of its own.
            let lines = request.headers.map {
                $0.name + ($0.value.isEmpty ? ";" : ": " + $0.value.reveal())
            }
            for line in lines + ["Content-Type:", "Expect:"] {
                headers = curl.slist_append(headers, line) ?? headers
            }
            set(.httpHeader, headers)
        }

        /// Passes the response to `reader`. A callback stops the transfer by not returning `count`.
        private func setReader() {
            set(.headerData, Unmanaged.passUnretained(reader).toOpaque())
            libcurl_set_writer(curl, easy, CurlOption.headerFunction.rawValue) {
                bytes, _, count, context in
                let reader = Unmanaged<ResponseReader>.fromOpaque(context).takeUnretainedValue()
                reader.read(line: UnsafeRawBufferPointer(start: bytes, count: count))
                return reader.isOverLimit ? 0 : count
            }
            set(.writeData, Unmanaged.passUnretained(reader).toOpaque())
            libcurl_set_writer(curl, easy, CurlOption.writeFunction.rawValue) {
                bytes, _, count, context in
                let reader = Unmanaged<ResponseReader>.fromOpaque(context).takeUnretainedValue()
                reader.read(body: UnsafeRawBufferPointer(start: bytes, count: count))
                return reader.isOverLimit ? 0 : count
            }
        }

        private func set(_ option: CurlOption, number: Int) {
            libcurl_set_number(curl, easy, option.rawValue, number)
        }

        /// libcurl copies a string, and keeps any other pointer.
        private func set(_ option: CurlOption, _ pointer: UnsafeRawPointer?) {
            libcurl_set_pointer(curl, easy, option.rawValue, pointer)
        }
    }
#endif
