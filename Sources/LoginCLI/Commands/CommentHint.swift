import Console
import Login

/// Explains a refusal of `password secret # a comment`, where the comment is part of the password.
@MainActor
final class CommentHint {
    private let host: Host
    /// The last such secret that followed its command. One from a file or the hidden prompt has no
    /// comment, and a hint would only give part of it away.
    var suspect: Secret?

    init(host: Host) {
        self.host = host
    }

    /// Whether a secret holds what looks like a comment.
    static func applies(to secret: Secret) -> Bool {
        let text = secret.reveal()
        return text.utf8.contains(UInt8(ascii: "#")) && text.contains(/\s#/)
    }

    func note(_ action: LoginAction, in old: LoginState) {
        guard suspect != nil else { return }
        switch action {
        case .loginFailed(.invalidCredentials) where old.password == suspect:
            warn(of: "password")
        case .codeSubmitted(let code) where code != suspect: suspect = nil
        case .codeFailed(.invalidCode): warn(of: "code")
        default: break
        }
    }

    private func warn(of secret: String) {
        host.warn(
            "the \(secret) was taken whole, with its ` #` and what follows; that starts no comment here"
        )
    }
}
