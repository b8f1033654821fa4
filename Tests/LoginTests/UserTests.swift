import Foundation
import Login
import Testing

@MainActor
struct UserTests {
    struct Claims: Decodable { let role: String }

    let api = FakeAuthAPI()
    let storage = PersistenceTests.Memory()
    let clock = EffectClock.virtual()

    func launch(methods: [String: SignInMethod] = [:]) -> Store<LoginState, LoginAction> {
        Store(
            initialState: .demo,
            feature: loginFeature(api: api, methods: methods, storage: storage),
            clock: clock)
    }

    @Test func `the fake's user and claims are there on the first frame of the next launch`()
        async throws
    {
        api.setClaims(#"{"role":"admin"}"#, for: "Demo@example.com")
        let first = launch()
        first.dispatch(.loginTapped)
        await clock.advance(by: .seconds(1))
        let user = try #require(launch().state.user)
        #expect(user.id == "user:demo@example.com")
        #expect(try user.claims(as: Claims.self).role == "admin")
    }

    @Test func `a user that the profile names is saved, and is no new sign-in`() async throws {
        api.hold(.profile)
        let store = launch()
        store.dispatch(.tokensReceived(Tokens(access: "a")))
        for role in ["reader", "admin"] {
            let user = User(id: "7", claims: #"{"role":"\#(role)"}"#)
            store.dispatch(.profile(.requested))
            store.dispatch(.profile(.loaded(Profile(user: user))))
            #expect(store.state.user == user)
            #expect(try storage.load()?.session?.tokens.user == user)
        }
        await clock.advance(by: .seconds(1))
        #expect(api.requestCounts[.logout] == 0)
    }

    @Test(arguments: [
        Tokens(access: "a", user: User(id: "other")),
        Tokens(access: "a", user: User(id: "7"), idToken: "id"),
    ])
    func `a profile replaces neither another user nor an ID token's`(tokens: Tokens) {
        let state = LoginState(
            status: .signedIn(Session(tokens: tokens, issuedAt: .zero)), profile: .loading)
        let profile = Profile(user: User(id: "7", claims: #"{"role":"admin"}"#))
        #expect(state.after(.profile(.loaded(profile))).user == tokens.user)
    }

    @Test func `a renewal keeps what its answer leaves out, and refuses another user`() {
        let old = Tokens(access: "a", refresh: "r", user: User(id: "7"), idToken: "id", scope: "s")
        let state = LoginState(status: .signedIn(Session(tokens: old, issuedAt: .zero)))
        func renewed(by tokens: Tokens) -> LoginState {
            state.after(.renewalSucceeded(Session(tokens: tokens, issuedAt: .zero)))
        }
        #expect(renewed(by: Tokens(access: "a")) == state)
        #expect(renewed(by: Tokens(access: "b", user: User(id: "8"))).error == .sessionExpired)
    }

    @Test func `a method reads its attempt's parameters`() async {
        let store = launch(methods: ["own": { (Tokens(access: "a"), $0.parameters.first?.value) }])
        api.hold(.profile)
        store.dispatch(.methodTapped("own", parameters: [.init(name: "hint", value: "x@y")]))
        await clock.settle()
        #expect(store.state.email == "x@y")
    }
}
