/// The name that a server gives itself in its discovery document.
///
/// A server for many tenants has `{tenantid}` in the path of its name, as Entra's `common` does.
struct Issuer: Sendable {
    private static let anyTenant = "{tenantid}"

    let name: String

    /// Whether `other` is this name, for any tenant.
    func covers(_ other: String) -> Bool {
        let parts = name.split(separator: "/", omittingEmptySubsequences: false)
        let otherParts = other.split(separator: "/", omittingEmptySubsequences: false)
        // The first three parts are the scheme and the host.
        return parts.count == otherParts.count
            && parts.indices.allSatisfy {
                parts[$0] == otherParts[$0] || $0 >= 3 && parts[$0] == Self.anyTenant
            }
    }

    /// Whether an ID token names this issuer. Google may leave the scheme out.
    func isNamed(by claims: JSON) -> Bool {
        guard let named = claims["iss"]?.text else { return false }
        let expected = name.replacing(Self.anyTenant, with: claims["tid"]?.text ?? "")
        return [named, "https://" + named].contains(expected)
    }
}
