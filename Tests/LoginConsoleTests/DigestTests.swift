import LoginOAuth
import Testing

@testable import LoginConsole

struct DigestTests {
    static let description =
        #"{ "login": { "request": "POST \/", "json": {"é": 1.5, "p": "{password}"}, "answers": [{"status": 200.0, "access": "/a"}] } }"#

    func digest(_ text: String) throws -> String {
        try APIDescription(Array(text.utf8)).digest
    }

    /// Version 1.1.0 writes this digest into a session file, which must go on being accepted.
    @Test func `the digest is the one that session files hold`() throws {
        #expect(
            try digest(Self.description)
                == "e4835cde54b18f73bf2f404760788c5a3d8721cdcca8ebc67f521932df22a566")
    }

    @Test func `the digest follows the content, not the layout`() throws {
        let original = try digest(Self.description)
        #expect(try digest(Self.description.replacing(": ", with: ":\n")) == original)
        #expect(try digest(Self.description.replacing("/a", with: "/b")) != original)
    }
}
