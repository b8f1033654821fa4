import Login

extension Tokens {
    /// RFC 6749, section 5.1. `nil` if there is no access token that can be used as a bearer token.
    init?(response json: JSON) {
        guard let access = json["access_token"]?.text, access.fitsInHeader,
            json["token_type"]?.text?.lowercased() ?? "bearer" == "bearer"
        else { return nil }
        self.init(
            access: Secret(access),
            refresh: json["refresh_token"]?.text.flatMap { $0.isEmpty ? nil : Secret($0) },
            lifetime: json["expires_in"]?.number.flatMap(Duration.init(lifetime:)))
    }
}

extension Profile {
    /// OpenID Connect Core, section 5.3.2. `age` is no standard claim, but a server may add it.
    /// `nil` if it says nothing of any user.
    init?(userinfo json: JSON) {
        guard ["sub", "name", "email"].contains(where: { json[$0] ?? .null != .null }) else {
            return nil
        }
        self.init(
            name: json["name"]?.text, email: json["email"]?.text,
            age: json["age"]?.number.flatMap { Int(exactly: $0) })
    }
}
