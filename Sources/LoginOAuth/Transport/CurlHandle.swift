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
            case copyPostFields = 10165
            case proxyCAInfo = 10246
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
            case sendFailed = 55
            case receiveFailed = 56
            case untrustedPeer = 60
            case badCAFile = 77
            case proxyHandshake = 97
            case clientCertificate = 98
            case tooLarge = 100
        }

        /// The values of `CURLINFO_…`.
        private enum CurlInfo: Int32 {
            case connectStatus = 0x200016
            case systemError = 0x200019
            case proxyVerifyResult = 0x20002F
            case microsecondsUntilTLS = 0x600038
        }

        let easy: UnsafeMutableRawPointer
        private let curl: Libcurl
        private let url: ServerURL
        private let reader = ResponseReader()
        /// The buffer for libcurl's error message, whose size must be `CURL_ERROR_SIZE`.
        private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: 256)
        /// The port that libcurl last tried to connect to.
        private let peerPort = UnsafeMutablePointer<Int>.allocate(capacity: 1)
        private var headers: UnsafeMutableRawPointer?

        init?(_ curl: Libcurl, request: HTTPRequest, caFile: String?) {
            guard let easy = curl.easy_init() else { return nil }
            self.curl = curl
            self.easy = easy
            url = request.url
            errorText.initialize(to: 0)
            set(.errorBuffer, errorText)
            peerPort.initialize(to: 0)
            libcurl_note_port(curl, easy, peerPort)
            setConnection(for: request, caFile: caFile)
            setMessage(request)
            setReader()
        }

        deinit {
            curl.easy_cleanup(easy)
            curl.slist_free_all(headers)
            errorText.deallocate()
            peerPort.deallocate()
        }

        /// The response or the failure, given the code that libcurl ended the request with.
        func outcome(code: Int32) -> Result<HTTPResponse, TransportFailure> {
            if reader.isOverLimit {
                return reader.response.map { .success($0) } ?? .failure(.unreadable)
            }
            // libcurl also reports success for headers that end before their blank line.
            guard code != CurlCode.ok.rawValue else {
                return reader.response.map { .success($0) } ?? .failure(.broken)
            }
            let cause = cause(of: CurlCode(rawValue: code))
            return .failure(words.isEmpty ? cause : .explained(cause, words: words))
        }

        /// libcurl's words change between versions, so only its numbers decide.
        private func cause(of code: CurlCode?) -> TransportFailure {
            let connectStatus = info(.connectStatus)
            if connectStatus >= 300 { return .proxyRefusal(status: connectStatus) }
            switch code {
            case .unresolvedProxy: return .unresolvedProxy
            case .unresolvedHost: return .unresolvedName
            case .noConnection: return isPeerTheServer ? .noConnection : .unreachableProxy
            case .timedOut: return .timedOut
            case .handshake, .clientCertificate: return .handshake
            case .untrustedPeer:
                let hasProxy = !isPeerTheServer || info(.proxyVerifyResult) != 0
                return hasProxy && connectStatus == 0 ? .proxyCertificate : .certificate
            case .tooLarge: return .unreadable
            case .badCAFile: return .unusableCAFile
            case .proxyHandshake: return .proxyRefusal(status: nil)
            case .sendFailed where url.isEncrypted, .receiveFailed where url.isEncrypted:
                if !isPeerTheServer, connectStatus == 0, info(.microsecondsUntilTLS) == 0 {
                    return .proxyRefusal(status: nil)
                }
                // TLS 1.3 tells of a refused handshake only now.
                return info(.systemError) == 0 ? .handshake : .broken
            default: return .broken
            }
        }

        /// Whether libcurl went to the server's own port. If not, it went to a proxy.
        private var isPeerTheServer: Bool {
            !url.isEncrypted || peerPort.pointee == url.url.port ?? 443
        }

        /// libcurl's message. It ends before any quotation or URL, which may hold the proxy's password,
        /// and has nothing unprintable, which may come from a certificate.
        private var words: String {
            String(cString: errorText).filter { String($0).fitsInHeader }.replacing(
                #/(^|\s)(['"]|\S*(://|@)).*/#, with: "")
        }

        private func info(_ kind: CurlInfo) -> Int {
            libcurl_get_number(curl, easy, kind.rawValue)
        }

        private func setConnection(for request: HTTPRequest, caFile: String?) {
            // Plain HTTP is allowed only because it stays on this machine, which a proxy would
            // undo.
            if !request.url.isEncrypted { set(.proxy, "") }
            if let caFile {
                set(.caInfo, caFile)
                set(.proxyCAInfo, caFile)
            }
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
            if request.method != .get { set(.copyPostFields, request.body?.text.reveal() ?? "") }
            // To libcurl, `Name;` is an empty header, and `Name:` turns off one of its own.
            let lines = request.headers.filter { !$0.isNamed("Accept-Encoding") }.map {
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
