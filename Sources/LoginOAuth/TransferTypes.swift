import Login

/// RFC 6749, section 5.1.
struct TokenResponse: Decodable {
    let accessToken: String
    let tokenType: String?
    let refreshToken: String?
    let expiresIn: Scalar?

    enum CodingKeys: String, CodingKey {
        case accessToken = "access_token"
        case tokenType = "token_type"
        case refreshToken = "refresh_token"
        case expiresIn = "expires_in"
    }

    /// `nil` if the access token cannot be used as a bearer token.
    var tokens: Tokens? {
        guard accessToken.fitsInHeader, tokenType?.lowercased() ?? "bearer" == "bearer" else {
            return nil
        }
        return Tokens(
            access: Secret(accessToken),
            refresh: refreshToken.flatMap { $0.isEmpty ? nil : Secret($0) },
            lifetime: expiresIn?.number.flatMap { $0 > 0 ? Duration(serverSeconds: $0) : nil })
    }
}

/// RFC 6749, section 5.2. The description is never read, because it may quote a secret.
struct ErrorResponse: Decodable {
    let error: String
}

/// OpenID Connect Core, section 5.3.2. `age` is no standard claim, but a server may add it.
struct UserinfoResponse: Decodable {
    let sub: Scalar?
    let name: Scalar?
    let email: Scalar?
    let age: Scalar?

    /// `nil` if it says nothing of any user.
    var profile: Profile? {
        guard sub != nil || name != nil || email != nil else { return nil }
        return Profile(
            name: name?.text, email: email?.text, age: age?.number.flatMap { Int(exactly: $0) })
    }
}

/// A value that servers send as a string or as a number. Of any other type, it is neither.
struct Scalar: Decodable {
    let text: String?
    let number: Double?

    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        text = try? container.decode(String.self)
        number = text.map(Double.init) ?? (try? container.decode(Double.self))
    }
}

extension String {
    /// A line break in a token would let its author add headers to a request.
    var fitsInHeader: Bool {
        !isEmpty && utf8.allSatisfy { (0x20..<0x7F).contains($0) }
    }
}

extension Duration {
    /// At most ten years, so that no answer can overflow a clock.
    init(serverSeconds seconds: Double) {
        self = .milliseconds(Int64(Double.minimum(Double.maximum(seconds, 0), 315_360_000) * 1000))
    }
}
