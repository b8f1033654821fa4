import TestSupport
import Testing

struct HelpEndToEndTests {
    @Test func `help as an argument points to the option`() async throws {
        let outcome = try await run("loginflow help fake")
        #expect(outcome.status == 64)
        #expect(outcome.errors.contains("loginflow --help"))
    }

    @Test func `a script may be called help`() async throws {
        #expect(try await run("echo 'expect email \"\"' > help; loginflow help").status == 0)
    }
}
