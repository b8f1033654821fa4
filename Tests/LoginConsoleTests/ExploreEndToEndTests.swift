import Files
import Login
import LoginConsole
import LoginTesting
import TestSupport
import Testing

@testable import ReduxConsole

struct ExploreEndToEndTests {
    @Test func `the rules hold, and the search says that it is incomplete`() async throws {
        let outcome = try await run("loginflow explore --depth 5")
        #expect((outcome.status, outcome.errors) == (0, ""))
        #expect(outcome.output.contains("rules hold") && outcome.output.contains("incomplete"))
    }

    @Test func `a search with a budget of faults ends, and can find a state`() async throws {
        #expect(
            try await run("loginflow explore --faults 1").output.contains(
                "at most 1 fault. The search is complete."))
        let find = "loginflow explore --find error=network --faults"
        #expect(try await run("\(find) 1 | loginflow -q && ! \(find) 0").status == 0)
    }

    @Test func `a search too shallow to reach every status cannot pass`() async throws {
        let outcome = try await run("loginflow explore --depth 1")
        #expect((outcome.status, outcome.output) == (1, ""))
        #expect(outcome.errors.contains("The status is needsCode"))
    }

    @Test(arguments: [
        ("status=signedOut", 0), ("error=invalidEmail", 1), ("error=timeout", 3),
        ("error=refused", 2),
        ("'profile.name=Demo User'", 3),
        ("error=sessionExpired", 4), ("error=codeExpired", 2), ("error=invalidCode", 5),
        ("isLoggedIn=TRUE --find email=otp@example.com", 5),
        ("requests.login=2 --find error=none", 4), ("'password=correct horse'", 1),
    ])
    func `a found script runs as it is, and no shorter one exists`(goal: String, steps: Int)
        async throws
    {
        let folder = try Folder()
        let found = try await folder.run(
            "loginflow explore --depth \(steps) --find \(goal) > found && loginflow found")
        #expect((found.status, found.errors) == (0, ""))
        #expect(try folder.read("found").split(separator: "\n").last?.hasPrefix("expect ") == true)
        guard steps > 0 else { return }
        let shorter = try await folder.run("loginflow explore --depth \(steps - 1) --find \(goal)")
        #expect((shorter.status, shorter.output) == (1, ""))
    }

    @MainActor
    @Test func `a broken rule is printed as a script`() async throws {
        let folder = try Folder()
        var app = loginApp()
        app.makeFeature = { [launch = app.makeFeature] run in
            try Feature(reducer: launch(run).reducer)
        }
        let printer = try Printer(
            program: "loginflow", output: File(writing: folder.path + "/found"),
            errors: File(writing: folder.path + "/errors"))
        let status = await app.run(
            ["explore", "--faults", "0"], printer: printer)
        #expect(status == .checkFailed)
        #expect(
            try folder.read("found").hasPrefix(
                "# Broken at the end of this script: Loading has a request pending"))
        #expect(
            try folder.read("found").hasSuffix("login browser\n")
        )
        #expect(
            try await folder.run("loginflow found").lines.contains(
                "approvalNeeded    approval=pending")
        )
    }

    @Test func `the manual's diagram is the one that the search draws`() async throws {
        let diagram = try await run("loginflow explore --faults 1 --diagram status").output
        let page = try Project.read("Sources/Manual/Flow.md")
        #expect(page.contains("```mermaid\n\(diagram)```"))
    }

    @Test func `a diagram escapes values that are not plain words`() async throws {
        let lines = try await run("loginflow -q explore --depth 1 --diagram email").lines
        #expect(lines.contains(##"    state "#34;#34;" as _1"##))
        #expect(lines.contains("    _1 --> _2: emailChanged"))
    }

    @Test func `Ctrl-C says how far the search got`() async throws {
        try await Tmux.session { tmux in
            try await tmux.type("loginflow explore --faults 9; echo status $?\r")
            try await tmux.wait(for: "progress") { $0.last?.hasPrefix("depth") == true }
            try await tmux.type("\u{03}")
            let rows = try await tmux.wait(forLastLine: "$", after: "status 130")
            #expect(rows.joined().contains(/interrupted. Covered \d+ states/))
        }
    }
}
