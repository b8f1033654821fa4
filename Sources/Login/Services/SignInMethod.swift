import Redux

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A way to sign in other than the password, such as a browser, a passkey or a sign-up.
///
/// It may call `ask` to tell the user where to go, and ends in tokens. If it gives no e-mail, that
/// comes from the profile. It throws as an ``AuthAPI`` does, or `CancellationError` if the user has
/// backed out, which is no failure.
///
/// It may take 30 minutes. The flow cancels its task if the attempt is given up, and revokes any
/// tokens that it returns all the same.
public typealias SignInMethod =
    @MainActor (_ ask: @escaping @MainActor (Approval) -> Void) async throws -> (
        tokens: Tokens, email: String?
    )

/// What the user must do for a sign-in to go on.
public struct Approval: Hashable, Sendable {
    /// The page to open.
    public var url: URL?
    /// The code to type or to compare there. It is no secret.
    public var code: String?

    /// Creates an approval.
    public init(url: URL? = nil, code: String? = nil) {
        self.url = url
        self.code = code
    }
}
