import Redux
import ReduxSupport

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
    }

    package let use: Use
    package let login: Login
    /// How many renewals came before this token.
    package let generation: Int
    package let expiry: Duration

    package var secret: Secret {
        let numbers = "\(login.origin):\(login.serial):\(generation):\(expiry.wholeMilliseconds)"
        return Secret("\(use.rawValue):\(numbers):\(login.account)")
    }
}

extension FakeToken {
    package init?(_ secret: Secret) {
        let parts = secret.reveal().utf8
            .split(separator: UInt8(ascii: ":"), maxSplits: 5, omittingEmptySubsequences: false)
            .map { String(Substring($0)) }
        guard parts.count == 6, let use = Use(rawValue: parts[0]), let origin = Int64(parts[1]),
            let serial = Int(parts[2]), let generation = Int(parts[3]), let expiry = Int64(parts[4])
        else { return nil }
        self.init(
            use: use, login: Login(origin: origin, serial: serial, account: parts[5]),
            generation: generation, expiry: .milliseconds(expiry))
    }
}
