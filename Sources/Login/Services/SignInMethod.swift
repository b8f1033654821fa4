import Redux

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A way to sign in other than the password, such as a browser, a passkey or a sign-up.
///
/// A method may call `ask` to tell the user where to go, and ends in tokens. If it gives no e-mail, that
/// comes from the profile. It throws as an ``AuthAPI`` does, or `CancellationError` if the user has
/// backed out, which is no failure.
///
/// A method may take 30 minutes. The flow cancels its task if the attempt is given up, and revokes any
/// tokens that it returns all the same.
public typealias SignInMethod =
    @MainActor (_ ask: SignInAttempt) async throws -> (tokens: Tokens, email: String?)

/// One run of a ``SignInMethod``. Call it with an ``Approval`` to tell the user what to do.
public struct SignInAttempt: Sendable {
    /// The parameters that came with ``LoginAction/methodTapped(_:parameters:)``.
    public let parameters: [URLQueryItem]
    private let ask: @MainActor (Approval) -> Void

    /// Creates an attempt, for a method that runs another.
    public init(parameters: [URLQueryItem] = [], ask: @escaping @MainActor (Approval) -> Void) {
        self.parameters = parameters
        self.ask = ask
    }

    /// Sets the state's ``LoginState/approval``.
    @MainActor
    public func callAsFunction(_ approval: Approval) {
        ask(approval)
    }
}

/// What the user must do for a sign-in to go on.
public struct Approval: Hashable, Sendable {
    /// The page to open.
    public var url: URL?
    /// The code to type or to compare there. It is no secret.
    public var code: String?
    /// The page with the code filled in, for a QR code. Show the code beside it all the same.
    public var completeURL: URL?

    /// Creates an approval.
    public init(url: URL? = nil, code: String? = nil, completeURL: URL? = nil) {
        self.url = url
        self.code = code
        self.completeURL = completeURL
    }
}
