/// What an API can learn of the renewal that has called it. ``AuthAPI`` hands it only a token.
package struct CurrentRenewal: Sendable {
    @TaskLocal package static var value: CurrentRenewal?

    /// Whether the access token has expired or been refused, so that signing out loses nothing.
    package let hasTokenRunOut: Bool
    /// Revokes the session's tokens, for an API that ends a session which the server still has.
    package let revokeTokens: @MainActor () -> Void
}
