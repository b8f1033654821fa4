#if canImport(Darwin)
    import Foundation
    import Redux

    /// A year. `RequestTimer` limits the request, because URLSession's own limits would count time
    /// during which the process is stopped.
    private let unreachableTimeout: TimeInterval = 365 * 86400

    /// Sends a request through a session of its own, so that no cookie or credential is kept.
    enum Transport {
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
            let session = URLSession(configuration: configuration)
            defer { session.invalidateAndCancel() }

            do {
                let (bytes, head) = try await session.bytes(
                    for: URLRequest(request), delegate: RedirectRefusal())
                guard let head = head as? HTTPURLResponse else {
                    throw URLError(.badServerResponse)
                }
                var response = HTTPResponse(head, from: request.url.url)
                for try await byte in bytes {
                    response.append(body: CollectionOfOne(byte))
                    if response.body == nil { break }
                }
                return response
            } catch {
                throw Task.isCancelled ? .cancelled : TransportFailure(error)
            }
        }
    }

    private final class RedirectRefusal: NSObject, URLSessionTaskDelegate {
        func urlSession(
            _: URLSession,
            task _: URLSessionTask,
            willPerformHTTPRedirection _: HTTPURLResponse,
            newRequest _: URLRequest,
            completionHandler: @escaping @Sendable (URLRequest?) -> Void
        ) {
            completionHandler(nil)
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
        fileprivate init(_ head: HTTPURLResponse, from url: URL) {
            let fields = head.allHeaderFields as? [String: String] ?? [:]
            // URLSession joins the cookies with commas, which their dates have too.
            let cookies = HTTPCookie.cookies(withResponseHeaderFields: fields, for: url)
            let others = fields.filter { $0.key.lowercased() != "set-cookie" }
            self.init(
                status: head.statusCode,
                headers: others.map { ($0.key, $0.value) }
                    + cookies.map { ("Set-Cookie", "\($0.name)=\($0.value)") },
                body: Data())
        }
    }

    extension TransportFailure {
        fileprivate init(_ error: any Error) {
            self =
                switch (error as? URLError)?.code ?? .unknown {
                case .cannotFindHost, .dnsLookupFailed: .unresolvedName
                case .cannotConnectToHost, .notConnectedToInternet: .noConnection
                case .timedOut: .timedOut
                case .secureConnectionFailed: .handshake
                case .serverCertificateUntrusted, .serverCertificateHasUnknownRoot,
                    .serverCertificateHasBadDate, .serverCertificateNotYetValid:
                    .certificate(detail: error.localizedDescription)
                case .cannotDecodeContentData, .cannotDecodeRawData: .unreadable
                default: .broken
                }
        }
    }
#endif
