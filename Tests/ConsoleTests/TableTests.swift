import Files
import TestSupport
import Testing

@testable import ReduxConsole

/// A small app with nothing but defaults, run in this process.
@MainActor
struct TableTests {
    struct Address: Codable, Equatable { var city = "", floor = 0 }
    enum Plan: CaseIterable { case free, pro }
    enum Trouble: Error, Codable, Equatable {
        case offline
        case busy(seconds: Int)
    }

    struct Form: Equatable {
        var name = ""
        var pin = Secret("")
        var plan = Plan.free
        var address = Address()
        var tags: Set<String> = []
        var answer: Result<String, Trouble>?
    }

    enum Action: Equatable {
        case named(String)
        case pinTyped(Secret)
        case planChosen(Plan)
        case moved(Address)
        case tagged(first: String, second: String)
        case submitted
        case answered(Result<String, Trouble>)
    }

    nonisolated static let reducer = Reducer<Form, Action> { form, action in
        switch action {
        case .named(let name): form.name = name
        case .pinTyped(let pin): form.pin = pin
        case .planChosen(let plan): form.plan = plan
        case .moved(let address): form.address = address
        case .tagged(let first, let second): form.tags = [first, second]
        case .submitted: break
        case .answered(let answer): form.answer = answer
        }
    }

    let folder: Folder
    var app = ConsoleApp<Form, Action>("form", state: Form()) { run in
        let server = run.add(
            Stub("send", failures: [Trouble.offline, Trouble.busy(seconds: 1)]) { (name: String) in
                name
            })
        let sender = Middleware<Form, Action>.after { action, _, form in
            guard action == .submitted else { return .none }
            return .run { send in
                try await send(.answered(.success(server.call(form.name))))
            } catch: {
                .answered(.failure($0 as? Trouble ?? .offline))
            }
        }
        return Feature(reducer: reducer, middleware: [sender])
    }

    init() throws {
        folder = try Folder()
        app.actions = [
            .command("name", Action.named, "", trying: ["#a b", "c"], undo: { .named($0.name) }),
            .command("pin", Action.pinTyped, "", trying: []),
            .command("plan", Action.planChosen, ""),
            .command("move", Action.moved, "", trying: [Address(city: "A B", floor: 2)]),
            .command(
                "tag", Action.tagged, "", argument: Argument.text("a").and(.text("b")), trying: []),
            .command("submit", .submitted, ""),
            .event("accepted") { .answered(.success($0)) },
            .event("refused") { .answered(.failure($0)) },
        ]
    }

    func run(_ arguments: String..., script: String? = nil) async throws -> (
        status: Int32, output: String
    ) {
        try folder.write("", to: "out")
        try script.map { try folder.write($0, to: "script") }
        let output = try File(writing: folder.path + "/out")
        let status = await app.run(
            arguments + (script == nil ? [] : [folder.path + "/script"]),
            printer: Printer(program: "form", output: output, errors: output)
        ).rawValue
        return try (status, folder.read("out").replacing(folder.path + "/", with: ""))
    }

    let everything = """
        name Ann Lee
        pin 1234
        plan PRO
        move {"city": "Oslo", "floor": 3}
        tag z y x
        fake fail send busy
        submit
        submit
        expect requests.send 2
        expect pin 1234
        plan pro
        """

    @Test func `fields, arguments and refusals have defaults`() async throws {
        #expect(
            try await run(script: everything) == (
                0,
                """
                name              name="Ann Lee"
                pin               pin=********
                plan              plan=pro
                move              address.city=Oslo address.floor=3
                tag               tags="[y x, z]"
                submit
                refused           answer="failure(busy(seconds: 1))"
                submit
                accepted          answer="success(Ann Lee)"
                plan
                note: nothing changed

                """
            ))
    }

    @Test func `every row is recorded without its secret, and replays`() async throws {
        let recording = folder.path + "/r"
        #expect(try await run("-q", "--record", recording, script: everything) == (0, ""))
        #expect(try !folder.read("r").contains("1234"))
        #expect(
            try await run("replay", recording) == (0, "10 steps replayed; every field agrees.\n"))
    }

    @Test func `an edit is undone by the action that its row names`() async throws {
        let script =
            "name a\nname b\nundo\nexpect name a\nredo\nexpect name b\nplan pro\nundo\nexpect name b"
        #expect(try await run("-q", script: script) == (0, ""))
    }

    @Test func `with autowait off, only wait brings an answer`() async throws {
        let script =
            "fake latency 1s\nautowait off\nsubmit\nexpect answer none\nwait 1s\nexpect answer success()"
        #expect(try await run("-q", script: script) == (0, ""))
    }

    @Test mutating func `a counterexample is a script that gets there`() async throws {
        app.rules = [
            .always("The answer is for the name") {
                [nil, $0.name].contains(try? $0.answer?.get())
            }
        ]
        let found = try await run("explore")
        #expect(found.status == 1)
        let script = found.output.split(separator: "\n").filter { !$0.hasPrefix("form:") }
        #expect(
            script.dropFirst() == [
                "fake hold send", "submit", ##"name "#a b""##, "fake release send 1",
            ])
        #expect(
            try await run("-q", script: script.joined(separator: "\n")) == (
                1, "script:5: a rule is broken: The answer is for the name\n"
            ))
    }

    @Test(arguments: [
        "answer=failure(busy(seconds: 1))", "address.city=A B", "requests.send=5", "name=#a b",
    ])
    func `a found script runs`(goal: String) async throws {
        let found = try await run("explore", "--depth", "5", "--find", goal)
        let script = found.output.split(separator: "\n").filter { !$0.hasPrefix("form:") }
        #expect(found.status == 0 && script.last?.hasPrefix("expect") == true)
        #expect(try await run("-q", script: script.joined(separator: "\n")) == (0, ""))
    }

    @Test func `an optional payload may be left out, and bad JSON is never nil`() throws {
        let text = try #require(Argument<String?>.standard)
        let address = try #require(Argument<Address?>.standard)
        #expect(text.read(["bob"]) == "bob" && text.read([nil]) == .some(nil))
        #expect(address.read(["bob"]) == .none && address.read(["null"]) == .some(nil))
        #expect(try #require(Argument<Secret?>.standard).write(nil) == [nil])
        let number = try #require(Argument<Double>.standard)
        #expect(number.read(number.write(.infinity)) == .infinity)
    }

    @Test func `time before the first line is saved if something began at launch`() {
        func waits(from start: Duration?) -> ArraySlice<String> {
            let source = SavedScript.Draft(
                program: "", comment: "", opening: [], start: start, entries: [],
                ending: (.seconds(2500 * 3600), []), replacements: [:])
            return SavedScript(source, standIns: [:]).lines.dropFirst()
        }
        #expect(waits(from: .zero) == ["wait 1000h", "wait 1000h", "wait 500h"])
        #expect(waits(from: nil).isEmpty)
    }

    @Test mutating func `a search names each command that it leaves out, and must be told to`()
        async throws
    {
        app.rules = [.always("Any") { _ in true }]
        #expect(try await run("explore", "--depth", "1").output.contains("not tried: pin, tag."))
        app.actions[1] = .command("pin", Action.pinTyped, "")
        let refused = try await run("explore")
        #expect(refused.status == 70)
        #expect(refused.output.contains("cannot try `pin`; give its row values in `trying:`"))
    }

    @Test func `an app without rules cannot pass a search`() async throws {
        #expect(try await run("explore").status == 64)
    }

    nonisolated static let mistakes: [String] = [
        "two rows are called `name`", "two commands are called `wait`",
        "two commands are called `pin-env`",
        "the row `odd` carries Result<String, Trouble>, which is not Codable",
        "two fields are called `name`",
        "the action answered(success()) has no row",
        #"among the rows, "a b" is not one plain word"#,
        "two options are called `--json`", "the option `strict` must start with --",
        "Pin holds a Secret",
        "the argument of `odd` cannot parse what it spells",
    ]

    @Test(arguments: mistakes.indices)
    mutating func `a mistake in the table gets a message for the programmer`(index: Int)
        async throws
    {
        struct Pin { let digits: Secret }
        let pin = Argument<Pin>("pin", mustBe: "digits") { Pin(digits: Secret($0)) }
        let city = Argument<Address>("city", mustBe: "Oslo") {
            $0 == "Oslo" ? Address(city: $0) : nil
        }
        switch index {
        case 0: app.actions.append(.event("name", .submitted))
        case 1: app.actions.append(.command("wait", .submitted, ""))
        case 2: app.actions.append(.command("pin-env", .submitted, ""))
        case 3: app.actions.append(.event("odd", Action.answered))
        case 4: app.fields.append(Field("name") { $0.name })
        case 5: app.actions.removeLast(2)
        case 6: app.actions.append(.command("a b", .submitted, ""))
        case 7: app.options = [Option("--json", "") {}]
        case 8: app.options = [Option("strict", "") {}]
        case 9: app.actions[5] = .command("submit", { .pinTyped($0.digits) }, "", argument: pin)
        default:
            app.actions.append(
                .command("odd", Action.moved, "", argument: city, trying: [Address()]))
        }
        let outcome = try await run("-q", "--echo", script: index == 9 ? "submit 4321" : "submit")
        #expect(outcome.status == 70 && !outcome.output.contains("4321"))
        #expect(outcome.output.contains("a mistake in the app: " + Self.mistakes[index]))
    }

    @Test mutating func `an action that the launch dispatches reaches scripts and searches`()
        async throws
    {
        let actions = app.actions
        app = ConsoleApp("form", state: Form()) { run in
            try run.dispatch(.named("early"))
            return Feature(reducer: Self.reducer)
        }
        app.actions = actions
        #expect(try await run("-q", script: "expect name early") == (0, ""))
        #expect(try await run("explore", "--depth", "0", "--find", "name=early").status == 0)
    }

    @Test mutating func `an app's own word wins over a built-in one and an action's name`()
        async throws
    {
        app.actions = [
            .command("clear", .named("cleared"), "", named: "source"),
            .command("source", .named("sourced"), "", named: "state"),
            .command("?", .named("asked"), ""),
        ]
        let script = """
            clear
            expect name cleared
            source
            expect name sourced
            ?
            state
            expect name asked
            """
        #expect(try await run(script: script).status == 0)
    }
}
