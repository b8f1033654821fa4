import Login
import Testing

/// Each action in each status. A pair that the table does not list must change nothing.
struct ReducerTableTests {
    enum Start: CaseIterable {
        case signedOut, throttled, signingIn, needsCode, verifyingCode, signedIn, renewing

        var state: LoginState {
            switch self {
            case .signedOut: LoginState(email: "a@b", password: "pw", error: .network)
            case .throttled:
                LoginState(email: "a@b", password: "pw", error: .throttled(retryAfter: nil))
            case .signingIn: LoginState(email: "a@b", password: "pw", status: .signingIn)
            case .needsCode:
                LoginState(email: "a@b", status: .needsCode(challenge: "c"), error: .invalidCode)
            case .verifyingCode: LoginState(email: "a@b", status: .verifyingCode(challenge: "c"))
            case .signedIn:
                LoginState(email: "a@b", status: .signedIn(.sample), profile: .failed(.server))
            case .renewing:
                LoginState(email: "a@b", status: .signedIn(.sample), profile: .loading)
                    .with { $0.changeSession { $0.renewal = .inFlight(failures: 1) } }
            }
        }
    }

    struct Row: Sendable, CustomTestStringConvertible {
        typealias Change = @Sendable (inout LoginState) -> Void

        let action: LoginAction
        let changes: [Start: Change]

        init(_ action: LoginAction, _ changes: [[Start]: Change]) {
            self.action = action
            self.changes = Dictionary(
                uniqueKeysWithValues: changes.flatMap { starts, change in
                    starts.map { ($0, change) }
                })
        }

        var testDescription: String { "\(action)" }
    }

    static let form: [Start] = [.signedOut, .throttled]
    static let attempt: [Start] = [.signingIn, .needsCode, .verifyingCode]
    static let session: [Start] = [.signedIn, .renewing]
    static let giveUp: Row.Change = { ($0.status, $0.error) = (.signedOut, nil) }
    static let renew: Row.Change = { $0.changeSession { $0.renewal = .inFlight(failures: 0) } }

    static let table: [Row] = [
        Row(.emailChanged(" c@d\n"), [form: { ($0.email, $0.error) = ("c@d", nil) }]),
        Row(
            .emailChanged("A@b"),
            [
                [.signedOut]: { ($0.email, $0.error) = ("A@b", nil) },
                [.throttled]: { $0.email = "A@b" },
            ]),
        Row(.passwordChanged("pw"), [[.signedOut]: { $0.error = nil }]),
        Row(
            .passwordChanged(" x "),
            [
                [.signedOut]: { ($0.password, $0.error) = (" x ", nil) },
                [.throttled]: { $0.password = " x " },
            ]),
        Row(.resetTapped, [form: { $0 = LoginState() }]),
        Row(
            .formRestored(email: "c@d", password: "x"),
            [form: { $0 = LoginState(email: "c@d", password: "x") }]),
        Row(.formRestored(email: "a@b", password: "pw"), [[.signedOut]: { $0.error = nil }]),
        Row(.throttleEnded, [[.throttled]: { $0.error = nil }]),

        Row(.loginTapped, [[.signedOut]: { ($0.status, $0.error) = (.signingIn, nil) }]),
        Row(
            .loginSucceeded(.renewed),
            [
                [.signingIn, .verifyingCode]: {
                    $0.status = .signedIn(.renewed)
                    $0.password = ""
                }
            ]),
        Row(
            .loginFailed(.timeout),
            [[.signingIn]: { ($0.status, $0.error) = (.signedOut, .timeout) }]),
        Row(
            .codeRequested(challenge: "d"),
            [[.signingIn]: { ($0.status, $0.password) = (.needsCode(challenge: "d"), "") }]),
        Row(
            .codeSubmitted("1"),
            [[.needsCode]: { ($0.status, $0.error) = (.verifyingCode(challenge: "c"), nil) }]),
        Row(
            .codeFailed(.network),
            [[.verifyingCode]: { ($0.status, $0.error) = (.needsCode(challenge: "c"), .network) }]),
        Row(
            .codeFailed(.codeExpired),
            [[.verifyingCode]: { ($0.status, $0.error) = (.signedOut, .codeExpired) }]),
        Row(.methodTapped("browser"), [form: { ($0.status, $0.error) = (.signingIn, nil) }]),
        Row(
            .approvalNeeded(Approval(code: "1")),
            [[.signingIn]: { $0.approval = Approval(code: "1") }]),
        Row(.cancelTapped, [attempt: giveUp]),
        Row(.logoutTapped, [attempt: giveUp, session: { $0 = LoginState(email: "a@b") }]),

        Row(.refreshTapped, [[.signedIn]: renew]),
        Row(.renewalDue, [[.signedIn]: renew]),
        Row(.renewalSucceeded(.renewed), [session: { $0.status = .signedIn(.renewed) }]),
        Row(
            .renewalFailed(.network),
            [
                [.renewing]: {
                    $0.changeSession { $0.renewal = .backingOff(failures: 2, error: .network) }
                }
            ]),
        Row(
            .renewalFailed(.sessionExpired),
            [session: { $0 = LoginState(email: "a@b", error: .sessionExpired) }]),

        Row(
            .sessionRestored(SavedLogin(email: "c@d", session: .renewed)),
            [form: { $0 = LoginState(email: "c@d", status: .signedIn(.renewed)) }]),
        Row(
            .sessionRestored(SavedLogin(email: "c@d", session: nil)),
            [form: { $0 = LoginState(email: "c@d") }]),
        Row(.storageUnreadable, [form: { $0.isAwaitingStorage = true }]),
        Row(.storageChanged, [:]),

        Row(.profile(.requested), [[.signedIn]: { $0.profile = .loading }]),
        Row(
            .profile(.loaded(Profile(name: "A"))),
            [[.renewing]: { $0.profile = .loaded(Profile(name: "A")) }]),
        Row(.profile(.failed(.network)), [[.renewing]: { $0.profile = .failed(.network) }]),
        Row(
            .profile(.renewalNeeded),
            [
                [.signedIn]: { state in
                    renew(&state)
                    state.profile = .loading
                    state.changeSession { $0.isProfileWaiting = true }
                },
                [.renewing]: { $0.changeSession { $0.isProfileWaiting = true } },
            ]),
    ]

    @Test(arguments: table, Start.allCases)
    func transition(row: Row, start: Start) {
        let expected = start.state.with(row.changes[start] ?? { _ in })
        #expect(loginReducer(state: start.state, action: row.action) == expected)
    }
}
