import Login

/// Why a request got no response.
package enum TransportFailure: Error, Hashable, Sendable, CustomStringConvertible {
    case unresolvedName, noConnection
    case unresolvedProxy, unreachableProxy, proxyCertificate
    /// The proxy opened no tunnel to the server. It may have said why, with an HTTP status.
    case proxyRefusal(status: Int?)
    case handshake, certificate, unusableCAFile
    case broken, unreadable, timedOut, cancelled
    /// Nothing could be sent. The text says what to do.
    case unavailable(String)
    /// One of the other cases, with what the system has said of it.
    indirect case explained(TransportFailure, words: String)

    /// The failure without the system's words.
    var cause: TransportFailure {
        if case .explained(let cause, _) = self { cause } else { self }
    }

    package var description: String {
        switch self {
        case .unresolvedName: "the server's name does not resolve"
        case .unresolvedProxy: "the proxy's name does not resolve"
        case .noConnection: "no connection could be made"
        case .unreachableProxy: "no connection could be made to the proxy"
        case .proxyRefusal(let status):
            "the proxy did not connect to the server" + (status.map { "; it answered \($0)" } ?? "")
        case .handshake:
            "TLS failed; the server may lack a current TLS, or demand a client certificate"
        case .certificate: "the server's certificate is not trusted"
        case .proxyCertificate: "the proxy's certificate is not trusted"
        case .unusableCAFile: "the CA file cannot be read, or holds no PEM certificate"
        case .broken: "the connection ended without a whole HTTP response"
        case .unreadable: "the response's headers are too long, or its body cannot be unpacked"
        case .timedOut: "no answer came in time"
        case .cancelled: "given up before the answer came"
        case .unavailable(let advice): advice
        case .explained(let cause, let words): "\(cause) (\(words))"
        }
    }

    /// Whether the cause is a certificate, a name or a proxy, which `network` alone would not suggest.
    package var deservesWarning: Bool {
        switch cause {
        case .noConnection, .broken, .unreadable, .timedOut, .cancelled, .unavailable: false
        default: true
        }
    }

    /// The error that an `AuthAPI` throws for this failure.
    var thrown: any Error {
        switch cause {
        case .cancelled: CancellationError()
        case .timedOut: LoginError.timeout
        case .unreadable: LoginError.malformed
        case .unavailable(let advice): LoginError.misconfigured(advice)
        default: LoginError.network
        }
    }
}
