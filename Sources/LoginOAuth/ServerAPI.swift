import Login

/// An `AuthAPI` over HTTP, whose server may have no way to revoke tokens.
package protocol ServerAPI: AuthAPI {
    /// A logout that returns whether there was anything to send.
    func revoke(_ tokens: Tokens) async throws -> Bool
}
