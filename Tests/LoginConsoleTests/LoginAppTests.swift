import Fuzzing
import Login
import LoginConsole
import LoginTesting
import TestSupport
import Testing

@testable import ReduxConsole

@MainActor
struct LoginAppTests {
    nonisolated static let session = Session(
        tokens: Tokens(access: "********", refresh: "********", lifetime: .seconds(60)),
        issuedAt: .zero)

    nonisolated static let actions: [LoginAction] = [
        .emailChanged("a@b"), .emailChanged("c@d"), .passwordChanged("********"),
        .passwordChanged(""), .resetTapped,
        .formRestored(email: "a@b", password: "********"), .loginTapped, .loginSucceeded(session),
        .loginSucceeded(Session(tokens: Tokens(access: "********"), issuedAt: .zero)),
        .tokensReceived(session.tokens, email: "a@b"), .loginFailed(.misconfigured("Check it")),
        .loginFailed(.throttled(retryAfter: .milliseconds(1500))), .throttleEnded,
        .codeRequested(challenge: "********"), .methodTapped("browser"),
        .approvalNeeded(Approval(code: "AB-CD")), .loginFailed(.refused("No")),
        .codeSubmitted("********"), .codeFailed(.invalidCode), .cancelTapped, .logoutTapped,
        .refreshTapped, .renewalDue,
        .renewalSucceeded(session), .renewalFailed(.throttled(retryAfter: nil)),
        .sessionRestored(SavedLogin(email: "a@b", session: session)),
        .sessionRestored(SavedLogin(email: "a@b", session: nil)),
        .profile(.requested), .profile(.renewalNeeded),
        .profile(.loaded(Profile(name: "A", age: -1))), .profile(.failed(.server)),
    ]

    /// Every state that those actions can reach in a few steps.
    let states: Set<LoginState> = (0..<5).reduce([LoginState()]) { states, _ in
        states.union(
            states.flatMap { state in actions.map { loginReducer(state: state, action: $0) } })
    }

    let app = loginApp()

    @Test(arguments: actions)
    func `an action comes back from its recorded form`(action: LoginAction) throws {
        let encoded = try ActionEncoder(app.actions).encode(action)
        let payload = Dictionary(uniqueKeysWithValues: encoded.payload.map { ($0.name, $1) })
        #expect(try app.actions.decode(encoded.name, payload: payload) == action)
    }

    @Test func `the line of each of the world's taps dispatches its action`() throws {
        let world = LoginWorld(clock: .virtual()) { _ in Feature(reducer: Reducer { _, _ in }) }
        for case .login(.tap(let action, let line)) in world.moves.map(\.kind) {
            #expect(try ActionEncoder(app.actions).encode(action).line == line)
        }
        #expect(world.moves.contains(.init(.login(.login))))
    }

    @Test(arguments: [
        LoginAction.loginTapped, .codeSubmitted("1"), .cancelTapped, .logoutTapped, .refreshTapped,
        .profile(.requested), .emailChanged("new"),
    ])
    func `a command gets a notice exactly when the reducer ignores it`(action: LoginAction) throws {
        let encoded = try ActionEncoder(app.actions).encode(action)
        for state in states where state.error != .invalidEmail && state.error != .emptyPassword {
            let isIgnored = loginReducer(state: state, action: action) == state
            #expect(
                try (encoded.row.typing?.refusal?(state, encoded.texts) != nil) == isIgnored,
                "\(state)")
        }
    }

    @Test func `the timeline's copy of a state holds no secret`() {
        var state = LoginState(
            password: "p",
            status: .signedIn(
                Session(
                    tokens: Tokens(access: "a", refresh: "r", lifetime: .seconds(60)),
                    issuedAt: .zero)))
        app.redact(&state)
        #expect(state == LoginState(password: "********", status: .signedIn(Self.session)))
        state = LoginState(status: .needsCode(challenge: "c"))
        app.redact(&state)
        #expect(state == LoginState(status: .needsCode(challenge: "********")))
    }

    @Test(arguments: [
        (FuzzTarget.script, "Scenarios/sign-in.login"), (.recording, "recording-v1.jsonl"),
        (.session, "session-v1.json"), (.description, "../../../Scripts/examples/allauth.json"),
    ])
    func `a fuzz target accepts its fixture, and refuses it with a bad byte`(
        target: FuzzTarget, name: String
    ) throws {
        var bytes = try Array(Project.read("\(fixtures)/\(name)").utf8)
        #expect(target.run(bytes))
        bytes[7] = 0
        #expect(!target.run(bytes))
    }

    @Test(arguments: [
        ("emial a@b", true), ("emailChange a@b", true), ("wait 5", true),
        ("expect stauts signedIn", true),
        ("fake hodl", true),
        ("source missing.login", true), ("xyzzy", false), ("pasword xyzzy", false),
        ("login a@b xyzzy", false), ("emial a@b xyzzy", false), ("password-from xyzzy", false),
        ("fake acount a@b xyzzy", false), ("expect pasword xyzzy", false),
        ("wiat 1s # xyzzy", false),
        ("passwordChanged 'xyzzy", false),
    ])
    func `a failed line is recalled unless it may hold a password`(line: String, isRecalled: Bool)
        throws
    {
        let grammar = try Interpreter(app, for: .inspection, printer: Printer(program: "test"))
            .grammar
        #expect(grammar.isSafeToRecall(line) == isRecalled)
    }

    @Test func `every example that a command gives is a line that parses`() throws {
        let interpreter = try Interpreter(app, for: .inspection, printer: Printer(program: "test"))
        let lines = app.commands(of: interpreter.run, expecting: []).flatMap(\.explanation.example)
        #expect(lines.count > 10)
        #expect(lines.filter { interpreter.grammar.parse(.init($0))?.isValid != true } == [])
    }
}
