import Dispatch
import Redux

/// Lends the signed-in user's access token to the rest of an app, and renews it when it is refused.
///
/// Give one to ``loginFeature(api:methods:storage:authorizer:onStorageFailure:)``, and to whatever makes
/// requests:
///
/// ```swift
/// let authorizer = Authorizer()
/// let feature = loginFeature(api: FakeAuthAPI(), authorizer: authorizer)
///
/// func orders(from fetch: @escaping @Sendable (Secret) async throws -> [String]) async throws -> [String] {
///     try await authorizer.withToken { token in try await fetch(token) }
/// }
/// ```
///
/// An authorizer serves the store that was last created with it.
public final class Authorizer: Sendable {
    /// The queue serves as a lock. `Mutex` would do, but it needs iOS 18.
    private let queue = DispatchQueue(label: "Login.Authorizer")
    private nonisolated(unsafe) var lockedLender: TokenLender?

    /// Creates an authorizer. It counts as signed out until a store is created with it.
    public init() {}

    /// Runs `request` with the access token. It may be called from any task.
    ///
    /// `request` throws ``LoginError/sessionExpired`` to say that the server refused the token. The
    /// flow then renews the token, and `request` runs once more. All the calls that need a renewal
    /// share one. A call waits for a renewal only if its token has expired or been refused.
    ///
    /// If even the renewed token is refused, refusals cause no renewal for 5 seconds. That pause
    /// doubles each time, up to a minute.
    ///
    /// The storage is read first, so no token is lent after another store's logout.
    ///
    /// A call belongs to the sign-in in which it was made. It never gets a token of a later one, and
    /// returns nothing once its own has ended. A logout does not stop a `request` that is running.
    ///
    /// Cancelling the caller's task ends its wait, and the renewal goes on for the other calls.
    ///
    /// - Throws: What `request` throws; ``LoginError/sessionExpired`` if the user is or becomes
    ///   signed out; the error of a renewal that fails; or ``LoginError/throttled(retryAfter:)`` if
    ///   a renewal is needed while the server wants a pause.
    public func withToken<Value>(
        isolation _: isolated (any Actor)? = #isolation,
        _ request: (_ token: Secret) async throws -> Value
    ) async throws -> Value {
        guard let lender else { throw LoginError.sessionExpired }
        let token = try await lender.usableToken()
        let value: Value
        do {
            value = try await request(token.secret)
        } catch LoginError.sessionExpired {
            let renewed = try await lender.usableToken(afterRefusalOf: token)
            do {
                value = try await request(renewed.secret)
            } catch LoginError.sessionExpired {
                await lender.noteFutileRenewal()
                throw LoginError.sessionExpired
            }
        }
        guard lender === self.lender else { throw LoginError.sessionExpired }
        return value
    }

    /// A call reads this where it is made. After a hop to the main actor, it might find the next user.
    var lender: TokenLender? {
        get { queue.sync { lockedLender } }
        set { queue.sync { lockedLender = newValue } }
    }
}
