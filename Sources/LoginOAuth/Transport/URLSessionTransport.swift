// The tests compile this file too, through a link, so that it also runs where URLSession comes from
// FoundationNetworking. The library itself never links that.
#if canImport(Darwin) || IN_TEST_TARGET
    import Foundation
    import Redux

    #if IN_TEST_TARGET
        #if canImport(FoundationNetworking)
            import FoundationNetworking
        #endif
        @testable import LoginOAuth
    #else
        typealias Transport = URLSessionTransport
    #endif

    /// A year. `RequestTimer` limits the request, because URLSession's own limits would count time
    /// during which the process is stopped.
    private let unreachableTimeout: TimeInterval = 365 * 86400

    /// Sends a request through a session of its own, so that no cookie or credential is kept.
    enum URLSessionTransport {
        static func send(_ request: HTTPRequest, caFile: String?) async throws(TransportFailure)
            -> HTTPResponse
        {
            guard caFile == nil else {
                throw .unavailable("This platform takes no CA file; trust the CA in the keychain")
            }
            let configuration = URLSessionConfiguration.ephemeral
            configuration.httpShouldSetCookies = false
            configuration.timeoutIntervalForRequest = unreachableTimeout
            configuration.timeoutIntervalForResource = unreachableTimeout
            // Plain HTTP is allowed only because it stays on this machine, which a proxy would undo.
            if !request.url.isEncrypted { configuration.connectionProxyDictionary = [:] }
            let (events, continuation) = AsyncStream<TaskDelegate.Event>.makeStream()
            let session = URLSession(
                configuration: configuration, delegate: TaskDelegate(continuation),
                delegateQueue: nil)
            defer { session.invalidateAndCancel() }
            session.dataTask(with: URLRequest(request)).resume()

            var response = HTTPResponse(status: 0, headers: [], body: Data())
            var refusal: URLResponse?
            for await event in events {
                switch event {
                case .data(let data, let head):
                    response.append(body: data)
                    if response.body == nil { return try response.with(head: head) }
                case .end(let head):
                    return try response.with(head: head)
                case .challenge(let head):
                    refusal = head
                case .failure(let failure):
                    // A task whose challenge was rejected may end as cancelled, after its body.
                    guard let refusal else { throw failure }
                    return try response.with(head: refusal)
                }
            }
            throw .cancelled
        }
    }

    /// Reports what one task receives, and keeps URLSession from sending its request a second time.
    private final class TaskDelegate: NSObject, URLSessionDataDelegate {
        enum Event {
            case data(Data, head: URLResponse?)
            case challenge(head: URLResponse)
            case end(head: URLResponse?)
            case failure(TransportFailure)
        }

        private let events: AsyncStream<Event>.Continuation

        init(_ events: AsyncStream<Event>.Continuation) {
            self.events = events
        }

        func urlSession(_: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
            events.yield(.data(data, head: dataTask.response))
        }

        func urlSession(
            _: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
        ) {
            events.yield(error.map { .failure(TransportFailure($0)) } ?? .end(head: task.response))
        }

        func urlSession(
            _: URLSession,
            task _: URLSessionTask,
            willPerformHTTPRedirection _: HTTPURLResponse,
            newRequest _: URLRequest,
            completionHandler: @escaping @Sendable (URLRequest?) -> Void
        ) {
            completionHandler(nil)
        }

        /// After a 401 that asks for credentials, URLSession would send the request again, and the
        /// server would count a wrong password twice. Rejecting the challenge prevents that and, unlike
        /// cancelling, lets the body come. The challenges of TLS and of proxies are left to the system.
        func urlSession(
            _: URLSession,
            task _: URLSessionTask,
            didReceive challenge: URLAuthenticationChallenge,
            completionHandler:
                @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
        ) {
            guard let head = challenge.failureResponse as? HTTPURLResponse, head.statusCode == 401
            else { return completionHandler(.performDefaultHandling, nil) }
            events.yield(.challenge(head: head))
            completionHandler(.rejectProtectionSpace, nil)
        }
    }

    extension URLRequest {
        fileprivate init(_ request: HTTPRequest) {
            self.init(url: request.url.url, timeoutInterval: unreachableTimeout)
            httpMethod = request.method.rawValue
            httpBody = request.body.map { Data($0.text.reveal().utf8) }
            for header in request.headers {
                addValue(header.value.reveal(), forHTTPHeaderField: header.name)
            }
        }
    }

    extension HTTPResponse {
        fileprivate func with(head: URLResponse?) throws(TransportFailure) -> HTTPResponse {
            guard let head = head as? HTTPURLResponse else { throw .broken }
            let headers = (head.allHeaderFields as? [String: String] ?? [:]).flatMap {
                name, value in
                // URLSession joins the cookies with commas. A date has one too, but no name follows it.
                name.lowercased() == "set-cookie"
                    ? value.split(separator: /, (?=[^\s;,=]+=)/).map { (name, String($0)) }
                    : [(name, value)]
            }
            return HTTPResponse(status: head.statusCode, headers: headers, body: body)
        }
    }

    extension TransportFailure {
        fileprivate init(_ error: any Error) {
            self =
                switch (error as? URLError)?.code ?? .unknown {
                case .cannotFindHost, .dnsLookupFailed: .unresolvedName
                case .cannotConnectToHost, .notConnectedToInternet: .noConnection
                case .timedOut: .timedOut
                case .secureConnectionFailed, .clientCertificateRequired,
                    .clientCertificateRejected:
                    .handshake
                case .serverCertificateUntrusted, .serverCertificateHasUnknownRoot,
                    .serverCertificateHasBadDate, .serverCertificateNotYetValid:
                    .explained(.certificate, words: error.localizedDescription)
                case .cannotDecodeContentData, .cannotDecodeRawData: .unreadable
                default: .broken
                }
        }
    }
#endif
