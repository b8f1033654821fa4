#if !canImport(Darwin)
    internal import CCurl
    import Foundation
    import Synchronization

    /// Sends a request through libcurl, on a connection of its own. So libcurl repeats it only if an
    /// HTTP/2 server has refused it unprocessed.
    ///
    /// FoundationNetworking would do, but it traps on some responses and spins while it waits.
    enum Transport {
        private static let curl: Libcurl? = libcurl_load()?.pointee

        static func send(_ request: HTTPRequest, caFile: String?) async throws(TransportFailure)
            -> HTTPResponse
        {
            guard let curl, let transfer = CurlTransfer(curl) else {
                throw .unavailable(
                    "libcurl.so.4 could not be loaded; install libcurl 7.68 or later")
            }
            let inherited = ProcessInfo.processInfo.environment["SSL_CERT_FILE"]
            let caFile = caFile ?? (inherited == "" ? nil : inherited)
            return try await withTaskCancellationHandler {
                await withCheckedContinuation { continuation in
                    // A queue of its own gets a thread of its own, which may block.
                    DispatchQueue(label: "LoginOAuth.Transport").async {
                        continuation.resume(returning: transfer.run(request, caFile: caFile))
                    }
                }
            } onCancel: {
                transfer.cancel()
            }.get()
        }
    }

    /// One run of libcurl's multi interface, which another thread can interrupt.
    private final class CurlTransfer: Sendable {
        private let curl: Libcurl
        /// While `run` uses this handle, other threads call only `multi_wakeup`, which is
        /// thread-safe.
        private nonisolated(unsafe) let multi: UnsafeMutableRawPointer
        private let isCancelled = Atomic(false)

        init?(_ curl: Libcurl) {
            guard let multi = curl.multi_init() else { return nil }
            self.curl = curl
            self.multi = multi
        }

        deinit {
            _ = curl.multi_cleanup(multi)
        }

        func cancel() {
            isCancelled.store(true, ordering: .sequentiallyConsistent)
            _ = curl.multi_wakeup(multi)
        }

        /// Blocks until the request has ended.
        func run(_ request: HTTPRequest, caFile: String?) -> Result<HTTPResponse, TransportFailure>
        {
            guard let handle = CurlHandle(curl, request: request, caFile: caFile),
                curl.multi_add_handle(multi, handle.easy) == 0
            else { return .failure(.noConnection) }
            defer { withExtendedLifetime(handle) { _ = curl.multi_remove_handle(multi, $0.easy) } }

            var count: Int32 = 0
            while !isCancelled.load(ordering: .sequentiallyConsistent) {
                guard curl.multi_perform(multi, &count) == 0 else { return .failure(.broken) }
                if let message = curl.multi_info_read(multi, &count) {
                    return handle.outcome(code: message.pointee.data.result)
                }
                // The thread sleeps until a socket, one of libcurl's timers or `cancel` wakes it.
                guard curl.multi_poll(multi, nil, 0, .max, nil) == 0 else {
                    return .failure(.broken)
                }
            }
            return .failure(.cancelled)
        }
    }
#endif
