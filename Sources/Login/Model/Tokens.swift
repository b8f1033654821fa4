import Redux

/// What a server issues to a user who has signed in.
public struct Tokens: Hashable, Sendable {
    /// Authorises requests.
    public var access: Secret
    /// Buys new tokens. Without one, the session ends when the access token does.
    public var refresh: Secret?
    /// How long the access token lasts, if the server said. It is kept between zero and 100 years.
    public var lifetime: Duration? {
        didSet { lifetime = lifetime.map(Self.clamped) }
    }
    /// The user that the tokens belong to, if the server said.
    public var user: User?
    /// The latest OpenID ID token, which may have expired.
    public var idToken: Secret?
    /// The scopes that were granted, separated by spaces.
    public var scope: String?
    /// The `resource` parameters of the sign-in, which each renewal repeats.
    package var resources: [String]?

    /// Creates tokens.
    public init(
        access: Secret, refresh: Secret? = nil, lifetime: Duration? = nil, user: User? = nil,
        idToken: Secret? = nil, scope: String? = nil
    ) {
        self.access = access
        self.refresh = refresh
        self.lifetime = lifetime.map(Self.clamped)
        self.user = user
        self.idToken = idToken
        self.scope = scope
    }

    /// The tokens after a renewal that returned `answer`. What the answer leaves out stays as it was:
    /// a server that does not rotate refresh tokens sends none.
    package func renewed(by answer: Tokens) -> Tokens {
        var renewed = answer
        renewed.refresh = answer.refresh ?? refresh
        renewed.user = answer.user ?? user
        renewed.idToken = answer.idToken ?? idToken
        renewed.scope = answer.scope ?? scope
        renewed.resources = answer.resources ?? resources
        return renewed
    }

    /// Some servers renew the refresh token and keep the access token, so both are compared.
    func hasSameSecrets(as other: Tokens?) -> Bool {
        access == other?.access && refresh == other?.refresh
    }

    /// Whether both name their user, and those differ.
    func isOfOtherUser(than other: Tokens) -> Bool {
        guard let user, let otherUser = other.user else { return false }
        return !user.isSamePerson(as: otherUser)
    }

    /// An endless life would overflow the timers and the stored times.
    private static func clamped(_ lifetime: Duration) -> Duration {
        min(max(lifetime, .zero), .seconds(Int64(100 * 365) * 86400))
    }
}
