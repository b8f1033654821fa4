import Redux

/// A token that carries its account and expiry, so that a new process can accept it.
///
/// Session files hold these, so the text is a stored format:
/// `USE:ORIGIN:SERIAL:GENERATION:EXPIRY:ACCOUNT`, with times in milliseconds since 1970.
package struct FakeToken: Hashable {
    package enum Use: String {
        case access = "fake-access"
        case refresh = "fake-refresh"
    }

    /// One acceptance of credentials, which all its renewals descend from.
    package struct Login: Hashable {
        /// When the fake that accepted them was created.
        let origin: Int64
        let serial: Int
        package let account: String

        package func hash(into hasher: inout Hasher) {
            hasher.combine(serial)
        }
    }

    package let use: Use
    package let login: Login
    /// How many renewals came before this token.
    package let generation: Int
    package let expiry: Duration

    /// The two tokens of one issue, which differ only in their use.
    static func pair(for login: Login, generation: Int, expiry: Duration) -> (
        access: Secret, refresh: Secret
    ) {
        let numbers = [
            login.origin, Int64(login.serial), Int64(generation), expiry.wholeMilliseconds,
        ]
        var rest: [UInt8] = []
        rest.reserveCapacity(100)
        for part in numbers.map({ String($0) }) + [login.account] {
            rest.append(UInt8(ascii: ":"))
            rest += part.utf8
        }
        let text = String(decoding: rest, as: UTF8.self)
        return (Secret(Use.access.rawValue + text), Secret(Use.refresh.rawValue + text))
    }
}

extension FakeToken {
    package init?(_ secret: Secret) {
        var text = secret.reveal()
        guard let token = text.withUTF8(Self.parse) else { return nil }
        self = token
    }

    private static func parse(_ bytes: UnsafeBufferPointer<UInt8>) -> FakeToken? {
        let name = bytes.prefix { $0 != UInt8(ascii: ":") }
        guard
            let use = Use(
                rawValue: String(decoding: UnsafeBufferPointer(rebasing: name), as: UTF8.self))
        else { return nil }
        var rest = bytes[name.endIndex...]
        // The explorer reads tokens by the million, and `Int64(String)` would be most of its work.
        func nextNumber() -> Int64? {
            guard rest.popFirst() == UInt8(ascii: ":") else { return nil }
            let isNegative = rest.first == UInt8(ascii: "-")
            let digits = rest.dropFirst(isNegative ? 1 : 0).prefix { $0 &- UInt8(ascii: "0") < 10 }
            rest = rest[digits.endIndex...]
            guard (1...18).contains(digits.count) else { return nil }
            return digits.reduce(0) { $0 * 10 + Int64($1 - UInt8(ascii: "0")) }
                * (isNegative ? -1 : 1)
        }
        guard let origin = nextNumber(), let serial = nextNumber().flatMap(Int.init(exactly:)),
            let generation = nextNumber().flatMap(Int.init(exactly:)), let expiry = nextNumber(),
            rest.popFirst() == UInt8(ascii: ":")
        else { return nil }
        let account = String(decoding: UnsafeBufferPointer(rebasing: rest), as: UTF8.self)
        return FakeToken(
            use: use, login: Login(origin: origin, serial: serial, account: account),
            generation: generation, expiry: .milliseconds(expiry))
    }
}
