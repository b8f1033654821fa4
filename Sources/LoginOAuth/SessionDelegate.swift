import Foundation
import Login

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Turns a session's callbacks into one stream for each task.
///
/// It is the session's delegate because on Linux a task's own delegate is never called.
final class SessionDelegate: NSObject, URLSessionDataDelegate, @unchecked Sendable {
    enum Event: Sendable {
        case head(HTTPURLResponse)
        case data(Data)
    }

    typealias Events = AsyncThrowingStream<Event, any Error>

    private let lock: NSLock = NSLock()
    private var streams: [Int: Events.Continuation] = [:]

    func events(of task: URLSessionTask) -> Events {
        Events { continuation in
            lock.withLock { streams[task.taskIdentifier] = continuation }
        }
    }

    private func yield(_ event: Event, for task: URLSessionTask) {
        lock.withLock { streams[task.taskIdentifier] }?.yield(event)
    }

    func urlSession(
        _: URLSession,
        dataTask: URLSessionDataTask,
        didReceive response: URLResponse,
        completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
    ) {
        if let head = response as? HTTPURLResponse { yield(.head(head), for: dataTask) }
        completionHandler(.allow)
    }

    func urlSession(_: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        yield(.data(data), for: dataTask)
    }

    func urlSession(
        _: URLSession,
        task: URLSessionTask,
        willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest _: URLRequest,
        completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        yield(.head(response), for: task)
        completionHandler(nil)
    }

    #if canImport(FoundationNetworking)
        /// After a whole 401 with a Basic challenge, Linux waits for ever unless this answers.
        func urlSession(
            _ session: URLSession,
            task: URLSessionTask,
            didReceive _: URLAuthenticationChallenge,
            completionHandler:
                @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
        ) {
            urlSession(session, task: task, didCompleteWithError: nil)
            completionHandler(.cancelAuthenticationChallenge, nil)
        }
    #endif

    func urlSession(_: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        let failure: LoginError? = error.map {
            ($0 as? URLError)?.code == .timedOut ? .timeout : .network
        }
        lock.withLock { streams.removeValue(forKey: task.taskIdentifier) }?.finish(
            throwing: failure)
    }
}
