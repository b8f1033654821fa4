import Foundation
import Login

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

struct HTTPResponse: Sendable {
    let head: HTTPURLResponse
    /// `nil` if it was over the size limit.
    let body: Data?

    var status: Int { head.statusCode }
    var isSuccess: Bool { (200..<300).contains(status) }
    var isRedirect: Bool { (300..<400).contains(status) }

    /// Whatever the content type says, since servers mislabel their JSON.
    func decoded<Value: Decodable>(as type: Value.Type) -> Value? {
        body.flatMap { try? JSONDecoder().decode(type, from: $0) }
    }
}

/// Sends one request and reads one response: no redirects, cookies, cache or stored credentials.
final class HTTPClient: Sendable {
    private static let bodyLimit: Int = 1 << 20

    private let delegate: SessionDelegate = SessionDelegate()
    private let session: URLSession

    init() {
        let configuration = URLSessionConfiguration.ephemeral
        configuration.httpShouldSetCookies = false
        configuration.httpCookieStorage = nil
        configuration.urlCache = nil
        configuration.urlCredentialStorage = nil
        session = URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
    }

    deinit {
        session.finishTasksAndInvalidate()
    }

    /// A GET, or a POST if there is a form. Cancelling the task aborts the request, and so does a
    /// silence of `patience` seconds.
    func send(
        to url: ServerURL, form: Form? = nil, authorization: String? = nil,
        patience: TimeInterval = 60
    ) async throws
        -> HTTPResponse
    {
        try Task.checkCancellation()
        var request = URLRequest(url: url.url)
        // Linux ignores the initialiser's argument for this.
        request.timeoutInterval = patience
        request.setValue("application/json", forHTTPHeaderField: "Accept")
        request.setValue(authorization, forHTTPHeaderField: "Authorization")
        if let form {
            request.httpMethod = "POST"
            request.httpBody = Data(form.encoded.utf8)
            request.setValue(
                "application/x-www-form-urlencoded", forHTTPHeaderField: "Content-Type")
        }
        let task = session.dataTask(with: request)
        let events = delegate.events(of: task)
        task.resume()
        defer { task.cancel() }

        var (head, body) = (HTTPURLResponse?.none, Data())
        for try await event in events {
            switch event {
            case .head(let response): head = response
            case .data(let data): body += data
            }
            if let head, body.count > Self.bodyLimit { return HTTPResponse(head: head, body: nil) }
        }
        try Task.checkCancellation()
        guard let head else { throw LoginError.malformed }
        return HTTPResponse(head: head, body: body)
    }
}
