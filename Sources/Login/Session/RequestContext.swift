/// What this package's APIs can learn of the flow that has called them. ``AuthAPI`` hands them only
/// a token.
package struct RequestContext: Sendable {
    @TaskLocal package static var current: RequestContext?

    /// The session's tokens, for a profile or a renewal.
    package var tokens: Tokens?
    /// For a profile: whether a refusal will be followed by a renewal, and one more try.
    package var mayRenew = false
    /// For a renewal: whether the access token has expired or been refused, so that signing out loses
    /// nothing.
    package var hasTokenRunOut = false
    /// For a sign-in or a renewal: has the flow revoke tokens that the API will not return.
    package var revoke: (@MainActor (Tokens) -> Void)?

    @MainActor
    func run<Answer>(_ request: @MainActor () async throws -> Answer) async rethrows -> Answer {
        try await Self.$current.withValue(self) { try await request() }
    }
}
