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
        let parts = text.withUTF8 { bytes in
            bytes.split(separator: UInt8(ascii: ":"), maxSplits: 5).map {
                String(decoding: $0, as: UTF8.self)
            }
        }
        guard parts.count == 6, let use = Use(rawValue: parts[0]), let origin = Int64(parts[1]),
            let serial = Int(parts[2]), let generation = Int(parts[3]), let expiry = Int64(parts[4])
        else { return nil }
        self.init(
            use: use,
            login: Login(origin: origin, serial: serial, account: parts[5]),
            generation: generation, expiry: .milliseconds(expiry))
    }
}
