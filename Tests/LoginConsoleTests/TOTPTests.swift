import Foundation
import Login
import LoginOAuth
import Testing

@testable import LoginConsole

struct TOTPTests {
    /// `1234567890` in base32.
    static let tenDigits = "GEZDGNBVGY3TQOJQ"

    func code(_ secret: String, at seconds: TimeInterval) throws -> String {
        try TOTP(Secret(secret)).code(at: .seconds(seconds)).reveal()
    }

    @Test(arguments: [
        (59, ["94287082", "46119246", "90693936"]),
        (1_111_111_109, ["07081804", "68084774", "25091201"]),
        (1_111_111_111, ["14050471", "67062674", "99943326"]),
        (1_234_567_890, ["89005924", "91819424", "93441116"]),
        (2_000_000_000, ["69279037", "90698825", "38618901"]),
        (20_000_000_000, ["65353130", "77737706", "47863826"]),
    ])
    func `the vectors of RFC 6238`(seconds: TimeInterval, codes: [String]) throws {
        let keys = [("SHA1", 2, ""), ("SHA256", 3, "GEZA"), ("SHA512", 6, "GEZDGNA%3D")]
        let urls = keys.map { algorithm, count, rest in
            let key = String(repeating: Self.tenDigits, count: count) + rest
            return "otpauth://totp/Shop:a%40b?secret=\(key)&algorithm=\(algorithm)&digits=8"
        }
        #expect(try urls.map { try code($0, at: seconds) } == codes)
    }

    @Test(arguments: [
        tenDigits + tenDigits, " gezd gnbv gy3t qojq-gezd\u{A0}gnbv gy3t qojq ====\r\n",
        "OTPAUTH://TOTP/My Shop: me?issuer=My Shop&secret=\(tenDigits)\(tenDigits)\n",
        "otpauth://totp/a?secret=GEZD+GNBV+GY3T+QOJQ%20\(tenDigits)",
        "otpauth://totp/A:j?secret=\(tenDigits)\(tenDigits)%3D%3D&issuer=ACME Co",
        "otpauth://totp/C# 100%?issuer=C# 100% Café&secret=\(tenDigits)\(tenDigits)#top",
    ])
    func `a secret is read as sites show it`(secret: String) throws {
        #expect(try code(secret, at: 59) == "287082")
    }

    @Test(arguments: [(30_000, 30_000), (57_999, 57_999), (58_000, 60_000), (59_999, 60_000)])
    func `a code is not sent in the last two seconds of its period`(now: Int, expected: Int) throws
    {
        let totp = try TOTP(Secret(Self.tenDigits))
        #expect(totp.sendingTime(from: .milliseconds(now)) == .milliseconds(expected))
    }

    @Test func `a URL sets the period`() throws {
        let url = "otpauth://totp/a?secret=\(Self.tenDigits)\(Self.tenDigits)&period=60"
        #expect(try [119, 120].map { try code(url, at: $0) } == ["287082", "359152"])
    }

    @Test(arguments: [
        ("", "missing"), ("HUSH1", "base32"), ("HU=SH", "base32"),
        ("otpauth://totp/HUSH", "missing"),
        ("otpauth://hotp/a?secret=HUSH", "otpauth://totp/"),
        ("otpauth://totp/a?secret=HUSH&algorithm=HUSH", "algorithm"),
        ("otpauth://totp/a?secret=HUSH&digits=99", "digits"),
        ("otpauth://totp/a?secret=HUSH&period=0", "period"),
    ])
    func `a mistake names its cause, and not the secret`(secret: String, cause: String) throws {
        let mistake = try #require(throws: ValidationError.self) { try TOTP(Secret(secret)) }
        #expect(mistake.description.contains(cause) && !mistake.description.contains("HUSH"))
    }

    @Test func `printing shows no key`() throws {
        #expect(try "\(TOTP(Secret(Self.tenDigits)))".hasSuffix("TOTP"))
    }

    /// The expected bytes are from Python's `hmac`.
    @Test(
        arguments: [
            (.sha1, [43, 177, 109, 29, 75, 246]),
            (.sha256, [161, 204, 69, 243, 134, 202]),
            (.sha512, [54, 136, 178, 48, 138, 14]),
        ] as [(HashFunction, [UInt8])])
    func `keys and messages of every length around a block's`(
        function: HashFunction, expected: [UInt8]
    ) {
        let mac = (0...140).reduce([UInt8]()) { mac, length in
            let filler = [UInt8](repeating: 7, count: length)
            return function.hmac(mac + filler, key: filler)
        }
        #expect(mac.starts(with: expected))
    }

    @Test func `the first moment of a period has that period's code`() throws {
        let totp = try TOTP("GEZDGNBVGY3TQOJQ")
        for period in 60_000_000..<60_000_200 {
            let start = totp.sendingTime(from: .seconds(period * 30 - 1))
            #expect(totp.code(at: start) == totp.code(at: .seconds(period * 30 + 15)))
        }
    }
}
