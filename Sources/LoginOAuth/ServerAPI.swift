import Login

/// An `AuthAPI` over HTTP, whose server may have no way to revoke tokens.
package protocol ServerAPI: AuthAPI {
    /// Logs out, and returns whether there was any request to send.
    func revoke(_ tokens: Tokens) async throws -> Bool
}
