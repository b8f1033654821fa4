import LoginOAuth
import Testing

@testable import LoginConsole

struct DigestTests {
    static let description =
        #"{ "login": { "request": "POST \/", "json": {"é": 1.5}, "answers": [{"status": 200.0, "access": "/a"}] } }"#

    func digest(_ text: String) throws -> String {
        try APIDescription(Array(text.utf8)).digest
    }

    /// Version 1.1.0 writes this digest into a session file, which must go on being accepted.
    @Test func `the digest is the one that session files hold`() throws {
        #expect(
            try digest(Self.description)
                == "c61071f00d95ce44f131f976f6d51372461b00a06b695ad29372514b456a4ff6")
    }

    @Test func `the digest follows the content, not the layout`() throws {
        let original = try digest(Self.description)
        #expect(try digest(Self.description.replacing(": ", with: ":\n")) == original)
        #expect(try digest(Self.description.replacing("/a", with: "/b")) != original)
    }
}
