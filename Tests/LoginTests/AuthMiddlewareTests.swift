import Login
import ReduxTesting
import Testing

/// Answers after a second, with whatever the test has set.
@MainActor
private final class ScriptedAPI: AuthAPI {
    let clock: EffectClock = .virtual()
    var response: Result<LoginResponse, any Error> = .success(.signedIn(Session.sample.tokens))
    var latency: Duration = .seconds(1)
    private(set) var requests: [String] = []

    func login(email: String, password: Secret) async throws -> LoginResponse {
        try await receive("login \(email) \(password.reveal())")
        return try response.get()
    }

    func verify(code: Secret, challenge: Secret) async throws -> Tokens {
        try await receive("code \(code.reveal()) \(challenge.reveal())")
        return Session.sample.tokens
    }

    func logout(_ tokens: Tokens) async throws {
        try await receive("logout \(tokens.access.reveal())")
        throw LoginError.server
    }

    func profile(accessToken _: Secret) throws -> Profile { throw LoginError.server }
    func refresh(refreshToken _: Secret) throws -> Tokens { throw LoginError.server }

    private func receive(_ request: String) async throws {
        requests.append(request)
        try await clock.sleep(for: latency)
    }
}

@MainActor
struct AuthMiddlewareTests {
    private let api = ScriptedAPI()

    private func makeStore(_ state: LoginState = .filledIn) -> TestStore<LoginState, LoginAction> {
        TestStore(
            initialState: state, reducer: Reducer(returning: loginReducer),
            middleware: [
                authMiddleware(api: api, clock: api.clock, keeper: SessionKeeper(api: api))
            ], clock: api.clock)
    }

    private func receiveSession(in store: TestStore<LoginState, LoginAction>) async throws {
        try await store.advance(by: .seconds(1))
        let session = Session(tokens: Session.sample.tokens, issuedAt: api.clock.now)
        try await store.receive(.loginSucceeded(session)) {
            $0.status = .signedIn(session)
            $0.password = ""
        }
        try await store.finish()
    }

    @Test func `two taps send one request, with the values of that moment`() async throws {
        let store = makeStore()
        try await store.send(.loginTapped) { $0.status = .signingIn }
        try await store.send(.passwordChanged("other"))
        try await store.send(.loginTapped)
        try await receiveSession(in: store)
        #expect(api.requests == ["login a@b pw"])
    }

    @Test func `an invalid form sends nothing`() async throws {
        let store = makeStore(LoginState())
        try await store.send(.loginTapped) { $0.error = .invalidEmail }
        try await store.finish()
        #expect(api.requests.isEmpty)
    }

    @Test func `an error that is no LoginError counts as a network failure`() async throws {
        api.response = .failure(CancellationError())
        let store = makeStore()
        try await store.send(.loginTapped) { $0.status = .signingIn }
        try await store.advance(by: .seconds(1))
        try await store.receive(.loginFailed(.network)) {
            $0.status = .signedOut
            $0.error = .network
        }
        try await store.finish()
    }

    @Test func `silence times out after 15 seconds`() async throws {
        api.latency = .seconds(16)
        let store = makeStore()
        try await store.send(.loginTapped) { $0.status = .signingIn }
        try await store.advance(by: .seconds(15))
        try await store.receive(.loginFailed(.timeout)) {
            $0.status = .signedOut
            $0.error = .timeout
        }
        try await store.finish()
    }

    @Test(arguments: [LoginAction.cancelTapped, .logoutTapped])
    func `giving up cancels the request`(action: LoginAction) async throws {
        let store = makeStore()
        try await store.send(.loginTapped) { $0.status = .signingIn }
        try await store.send(action) { $0.status = .signedOut }
        try await store.finish()
        #expect(api.requests.count == 1)
    }

    @Test func `the code goes back once, with its challenge`() async throws {
        let store = makeStore(LoginState(status: .needsCode(challenge: "c")))
        try await store.send(.codeSubmitted("012")) { $0.status = .verifyingCode(challenge: "c") }
        try await store.send(.codeSubmitted("345"))
        try await receiveSession(in: store)
        #expect(api.requests == ["code 012 c"])
    }

    @Test(arguments: [
        (" 012\u{A0}345\n", "012345"), ("012-345", "012345"), ("012 \u{2011} 345", "012345"),
        ("\u{200F}٠١٢-٣٤٥", "012345"), ("０１２३४५", "012345"), ("1234-5678", "1234-5678"),
        ("aBc-123", "aBc-123"), ("01-2345", "01-2345"), ("²Ⅳ", "²Ⅳ"),
    ])
    func `a code is sent as it was meant`(typed: String, sent: String) async throws {
        let store = makeStore(LoginState(status: .needsCode(challenge: "c")))
        try await store.send(.codeSubmitted(Secret(typed))) {
            $0.status = .verifyingCode(challenge: "c")
        }
        #expect(api.requests == ["code \(sent) c"])
    }

    @Test(arguments: [true, false])
    func `the form shows the server's own words, and calls an answer that did not decode malformed`(
        isRefusal: Bool
    ) async {
        let api = ScriptedAPI()
        api.response = .failure(
            isRefusal
                ? LoginError.refused("Your account is locked")
                : DecodingError.dataCorrupted(.init(codingPath: [], debugDescription: "")))
        let store = Store(
            initialState: .filledIn, feature: loginFeature(api: api), clock: api.clock)
        store.dispatch(.loginTapped)
        await api.clock.advance(by: api.latency)
        #expect(
            store.state.errorMessage
                == (isRefusal ? "Your account is locked" : LoginError.malformed.message))
    }
}
