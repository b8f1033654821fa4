import TestSupport
import Testing

struct TimeTravelEndToEndTests {
    func edits(_ count: Int) -> String {
        (1...count).map { "email \($0)\n" }.joined()
    }

    @Test func `the latest thousand edits can be undone`() async throws {
        let script = edits(1002) + String(repeating: "undo\n", count: 1001) + "expect email 2\n"
        let outcome = try await run("loginflow", input: script)
        #expect(
            (outcome.status, outcome.lines.last) == (
                0, "note: nothing to undo: only the latest 1000 edits are kept"
            ))
    }

    @Test func `undo says what ended the edits`() async throws {
        let outcome = try await run("loginflow", input: "email a\nlogin\nundo\nredo\n")
        #expect(
            outcome.lines.suffix(2) == [
                "note: nothing to undo: loginTapped changed the state after the earlier edits",
                "note: nothing to redo",
            ])
    }

    @Test func `the timeline keeps ten thousand steps`() async throws {
        let outcome = try await run(
            "loginflow --quiet", input: edits(10_005) + "timeline\njump 6\nexpect email 6\njump 5\n"
        )
        #expect(outcome.lines.count == 10_000)
        #expect(outcome.lines.first == "    6  0.000s  emailChanged  email: 5 -> 6")
        #expect(
            outcome.errors
                == "stdin:10009: jump: that step is not kept; the timeline has 6 to 10005\n")
    }

    @Test(arguments: ["login", "undo", "redo", "totp JBSWY3DPEHPK3PXP", "expect password a"])
    func `the past has no password to expect, and takes no commands`(line: String) async throws {
        let outcome = try await run("loginflow", input: "password a\njump 1\n\(line)")
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains("`jump end` first"))
    }

    @Test func `long texts leave room for fewer steps and edits`() async throws {
        let long = String(repeating: "a", count: 60_000)
        let script = (1...72).map { "email \($0)\(long)\n" }.joined()
        let outcome = try await run(
            "loginflow | tail -n 1", input: script + "jump 1\n")
        #expect(outcome.errors.hasSuffix("the timeline has 5 to 72\n"))
        let undone = try await run(
            "loginflow | tail -n 1", input: script + String(repeating: "undo\n", count: 70))
        #expect(undone.lines == ["note: nothing to undo: only the latest 69 edits are kept"])
    }
}
