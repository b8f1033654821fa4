import Login
import RaceTesting
import Testing

/// The store and the login flow on a real clock, where effects do not wait their turn.
@MainActor
@Suite(.needsRaceTesting)
struct OwnCodeTests {
    /// Answers off the main actor: at once, just as the flow gives up, or with a failure.
    actor Backend: AuthAPI {
        private(set) var liveTokens: Set<Secret> = []
        private var count = 0

        func login(email _: String, password _: Secret) async throws -> LoginResponse {
            try await Task.sleep(for: .seconds(choose(0, 15)))
            return .signedIn(issue())
        }

        func verify(code _: Secret, challenge _: Secret) throws -> Tokens {
            throw LoginError.invalidCode
        }

        func profile(accessToken _: Secret) throws -> Profile {
            if choose(false, true) { throw LoginError.sessionExpired }
            return Profile(name: "Ann")
        }

        func refresh(refreshToken _: Secret) -> Tokens { issue() }
        func logout(_ tokens: Tokens) { liveTokens.remove(tokens.access) }

        private func issue() -> Tokens {
            count += 1
            liveTokens.insert(Secret("\(count)"))
            return Tokens(access: Secret("\(count)"), refresh: "r", lifetime: .seconds(3600))
        }
    }

    let options = RaceOptions(schedules: 1500)
    let form = LoginState(email: "a@b", password: "pw")

    @Test func `a sign-in that races its time-out and a cancel ends, and stays ended`() async throws
    {
        try await expectNoRace(options) {
            let store = Store(initialState: form, feature: loginFeature(api: Backend()))
            store.dispatch(.loginTapped)
            try await Task.sleep(for: .seconds(choose(0, 15)))
            store.dispatch(.cancelTapped)
            let isLoggedIn = store.state.isLoggedIn
            try await Task.sleep(for: .seconds(60))
            await store.clock.settle()
            try require(store.state.isLoggedIn == isLoggedIn, "no late answer counts")
            try require(!store.state.isLoading && !store.state.profile.isLoading, "nothing spins")
        }
    }

    @Test func `a logout that races a renewal leaves no token alive`() async throws {
        try await expectNoRace(options) {
            let backend = Backend()
            let session = Session(tokens: Tokens(access: "0", refresh: "r"), issuedAt: .zero)
            let store = Store(
                initialState: LoginState(status: .signedIn(session)),
                feature: loginFeature(api: backend))
            store.dispatch(.refreshTapped)
            await Task.detached { await store.dispatch(.logoutTapped) }.value
            await store.clock.settle()
            try await require(
                backend.liveTokens.isEmpty && store.state == LoginState(), "all is revoked")
        }
    }

    @Test func `an effect that is cancelled as it wakes never delivers, and the clock settles`()
        async throws
    {
        try await expectNoRace(options) {
            let store = Store<[String], String>(
                initialState: [], reducer: Reducer { $0.append($1) })
            let work = Effect<String>.run { [clock = store.clock] send in
                try? await clock.sleep(for: .seconds(1))
                send("late")
            }
            store.run(work.cancellable(id: "x"))
            try await Task.sleep(for: .seconds(choose(0, 1)))
            store.run(.merge(.cancel("x"), .send("cancelled")))
            try await Task.sleep(for: .milliseconds(1))
            await store.clock.settle()
            try require(
                store.state.last == "cancelled" && store.clock.nextDelay == nil, "nothing follows")
        }
    }

    @Test func `skipping ahead as the alarm rings fires each timer once`() async throws {
        try await expectNoRace(options) {
            let store = Store<[Int], Int>(initialState: [], reducer: Reducer { $0.append($1) })
            store.run(
                .merge(
                    .send(1, after: .seconds(1)), .send(2, after: .seconds(1)),
                    .send(3, after: .seconds(2))))
            try await Task.sleep(for: .seconds(1))
            await store.clock.advance(by: .milliseconds(500))
            await untilIdle()
            try require(store.state == [1, 2], "each timer fires once, and none early")
        }
    }

    @Test func `a sleeper that is cancelled from another task always wakes`() async throws {
        try await expectNoRace(options) {
            let clock = EffectClock.real()
            let sleeper = Task { try await clock.sleep(for: .seconds(3600)) }
            let start = ContinuousClock.now
            Task.detached { sleeper.cancel() }
            _ = await sleeper.result
            try require(start == .now && clock.nextDelay == nil, "it wakes at once")
        }
    }
}
