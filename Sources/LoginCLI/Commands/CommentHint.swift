import Console
import Login

/// Explains a refusal of `password secret # a comment`, where the comment is part of the password.
@MainActor
final class CommentHint {
    private let host: Host
    /// The last secret that followed its command. One from a file or the hidden prompt has no
    /// comment, and a hint would only give part of it away.
    private var suspect: Secret?

    init(host: Host) {
        self.host = host
    }

    func note(typedInline secret: Secret) {
        let scalars = secret.reveal().unicodeScalars
        let hasComment = zip(scalars, scalars.dropFirst()).contains {
            $1 == "#" && $0.properties.isWhitespace
        }
        suspect = hasComment ? secret : nil
    }

    var middleware: Middleware<LoginState, LoginAction> {
        .after { [self] action, _, new in
            switch action {
            case .loginFailed(.invalidCredentials) where new.password == suspect:
                warn(of: "password")
            case .codeSubmitted(let code) where code != suspect: suspect = nil
            case .codeFailed(.invalidCode) where suspect != nil: warn(of: "code")
            default: break
            }
            return .none
        }
    }

    private func warn(of secret: String) {
        host.warn(
            "the \(secret) was taken whole, with its ` #` and what follows; that starts no comment here"
        )
    }
}
