import Redux

/// Keeps a storage equal to the state of one store.
@MainActor
final class StorageSynchronizer {
    private let storage: any LoginStorage
    private let clock: EffectClock
    private let onFailure: @MainActor (any Error) -> Void
    /// What the storage last gave, or last accepted.
    private var stored: SavedLogin?
    /// The newest login, if the storage has refused it, and the timer that will try it again.
    private var unsaved: (login: SavedLogin, retry: TimerQueue.Timer)?
    /// The timer that will try again to load, if that has failed.
    private var loadRetry: TimerQueue.Timer?

    init(
        storage: any LoginStorage,
        clock: EffectClock,
        onFailure: @escaping @MainActor (any Error) -> Void
    ) {
        self.storage = storage
        self.clock = clock
        self.onFailure = onFailure
    }

    /// Saves at once instead of in an effect, so that saves keep their order.
    var middleware: [Middleware<LoginState, LoginAction>] {
        [
            .onStart { [self] state in
                if state.isLoggedIn { saveUnlessStored(SavedLogin(state)) }
                return .none
            },
            .after { [self] action, old, new in
                let login = SavedLogin(new)
                guard login.session != SavedLogin(old).session else { return .none }
                if case .sessionRestored = action { saveUnlessStored(login) } else { save(login) }
                return .none
            },
        ]
    }

    /// Takes up what the storage holds, if the store starts signed out. If the storage cannot be
    /// read, it tries again until the form is touched.
    var restoration: [Middleware<LoginState, LoginAction>] {
        [
            Middleware(withStore: { [self] store in
                if store.state.isSignedOut { restore(into: store) }
            }),
            .after { [self] _, old, new in
                if let retry = loadRetry, old != new {
                    clock.cancel(retry)
                    loadRetry = nil
                }
                return .none
            },
        ]
    }

    private func restore(into store: Store<LoginState, LoginAction>, earlierFailures: Int = 0) {
        // While a save is outstanding, the storage holds tokens that have been given up.
        guard unsaved == nil else { return }
        do {
            stored = try storage.load()
            if let stored { store.dispatch(.sessionRestored(stored)) }
        } catch {
            // Someone is looking at the form meanwhile, so these waits are short.
            let failures = earlierFailures + 1
            loadRetry.map(clock.cancel)
            loadRetry = clock.schedule(after: .seconds(min(failures, 30))) {
                [weak self, weak store] in
                if let store { self?.restore(into: store, earlierFailures: failures) }
            }
            if earlierFailures == 0 { onFailure(error) }
        }
    }

    /// A login that came from the storage is not written back, because another program may have
    /// replaced it since.
    private func saveUnlessStored(_ login: SavedLogin) {
        guard login == stored?.withoutRenewal || login == (try? storage.load())?.withoutRenewal
        else { return save(login) }
        cancelRetry()
    }

    private func save(_ login: SavedLogin, earlierFailures: Int = 0) {
        cancelRetry()
        do {
            try storage.save(login)
            stored = login
        } catch {
            // A timer is used because an effect would end with its scope, and a login that is
            // removed by its own logout must still get its tokens out of the storage.
            let failures = earlierFailures + 1
            let retry = clock.schedule(after: .backoff(afterFailures: failures)) { [weak self] in
                self?.save(login, earlierFailures: failures)
            }
            unsaved = (login, retry)
            if earlierFailures == 0 { onFailure(error) }
        }
    }

    private func cancelRetry() {
        if let retry = unsaved.take()?.retry { clock.cancel(retry) }
    }
}

extension SavedLogin {
    fileprivate init(_ state: LoginState) {
        self = SavedLogin(email: state.email, session: state.session).withoutRenewal
    }

    /// How a renewal is going means nothing to the next launch.
    fileprivate var withoutRenewal: SavedLogin {
        SavedLogin(
            email: email, session: session.map { Session(tokens: $0.tokens, issuedAt: $0.issuedAt) }
        )
    }
}
