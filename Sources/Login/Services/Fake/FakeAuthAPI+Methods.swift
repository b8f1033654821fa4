import Redux
import ReduxSupport

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension FakeAuthAPI {
    /// The methods `browser` and `device`. They open nothing, and wait for ``approve(email:number:)``
    /// or ``deny(number:)``.
    public var methods: [String: SignInMethod] {
        ["browser": method(code: nil), "device": method(code: "WDJB-MJHT")]
    }

    /// Plays a person who signs in to an account. It answers the latest attempt that is open, or the
    /// one that was begun as `number`, counted from 1. An attempt that the app gave up is still open.
    ///
    /// - Returns: Whether there were such an account and such an attempt.
    @discardableResult
    public func approve(email: String, number: Int? = nil) -> Bool {
        server.account(for: EmailAddress.key(email)) != nil
            && answer(number, as: EmailAddress.key(email))
    }

    /// Plays a person who denies a sign-in, and returns whether there was such an attempt.
    @discardableResult
    public func deny(number: Int? = nil) -> Bool {
        answer(number, as: nil)
    }

    /// Issues tokens that the fake accepts, for a ``SignInMethod`` of your own. It throws
    /// ``LoginError/invalidCredentials`` if there is no such account.
    public func tokens(for email: String) throws(LoginError) -> Tokens {
        let key = EmailAddress.key(email)
        guard server.account(for: key) != nil else { throw .invalidCredentials }
        return server.ledger.grant(to: key, now: (clock ?? .current).now)
    }

    private func answer(_ number: Int?, as account: String?) -> Bool {
        server.approver = account
        defer { server.approver = nil }
        return approvals.release(number: number ?? approvals.held.last?.number)
    }

    private func method(code: String?) -> SignInMethod {
        { [self] ask in
            ask(Approval(url: Self.approvalPage, code: code))
            approvals.isHolding = true
            return try await approvals.send((), on: clock) { [server] now in
                guard let account = server.approver else { throw LoginError.denied }
                return (server.ledger.grant(to: account, now: now), account)
            }
        }
    }

    private static let approvalPage = URL(string: "https://example.com/approve")
}
