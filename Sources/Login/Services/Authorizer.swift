import Redux

/// Lends the signed-in user's access token to the rest of an app, and renews it when it is refused.
///
/// Give one to ``loginFeature(api:storage:authorizer:onStorageFailure:)``, and to whatever makes
/// requests:
///
/// ```swift
/// let orders = try await authorizer.withToken { token in try await shop.orders(bearer: token) }
/// ```
///
/// It serves the store that was last created with it.
@MainActor
public final class Authorizer {
    /// The store keeps the follower alive.
    private weak var follower: SignInFollower?

    /// Creates an authorizer. It counts as signed out until a store is created with it.
    public nonisolated init() {}

    /// Runs `request` with the access token. It may be called from any task.
    ///
    /// `request` throws ``LoginError/sessionExpired`` to say that the server refused the token. The
    /// flow then renews the token, and `request` runs once more. All the calls that need a renewal
    /// share one. A call that begins while one is due or in flight waits for it.
    ///
    /// A call belongs to the sign-in in which it began, and never gets a token of a later one. A
    /// logout does not stop a `request` that is already running.
    ///
    /// - Throws: What `request` throws; ``LoginError/sessionExpired`` if the user is or becomes
    ///   signed out; the error of a renewal that fails; or ``LoginError/throttled(retryAfter:)`` if
    ///   a renewal is needed while the server wants a pause.
    public func withToken<Value>(
        isolation _: isolated (any Actor)? = #isolation,
        _ request: (_ token: Secret) async throws -> Value
    ) async throws -> Value {
        guard let signIn = await currentSignIn else { throw LoginError.sessionExpired }
        let token = try await signIn.usableToken()
        do {
            return try await request(token.secret)
        } catch LoginError.sessionExpired {
            return try await request(signIn.usableToken(afterRefusalOf: token).secret)
        }
    }

    private var currentSignIn: SignIn? { follower?.signIn }

    var middleware: Middleware<LoginState, LoginAction> {
        Middleware(withStore: { [self] store in
            let follower = SignInFollower()
            follower.subscription = store.subscribe(to: \.session) { [unowned store] session in
                follower.update(to: session, in: store)
            }
            self.follower = follower
        })
    }
}

/// Makes a `SignIn` each time that a store signs in. It is freed with the store, or with the scope
/// of a login that is removed, and that ends the sign-in too.
@MainActor
private final class SignInFollower {
    private(set) var signIn: SignIn?
    var subscription: Subscription?

    deinit {
        if let signIn { System.onMainActor { signIn.end() } }
    }

    func update(to session: Session?, in store: Store<LoginState, LoginAction>) {
        if let session, let signIn, signIn.isContinued(by: session) {
            return signIn.update(to: session)
        }
        signIn?.end()
        signIn = session.map { SignIn($0, in: store) }
    }
}
