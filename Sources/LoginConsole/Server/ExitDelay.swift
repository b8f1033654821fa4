import LineEditor
import Login

/// Makes a first signal wait until ending the program would leave no token behind on a server.
///
/// The exit waits while a logout's tokens are being revoked, and while a sign-in method may be exchanging its
/// code. The signal cancels the method, so it never waits for a person.
@MainActor
final class ExitDelay {
    private weak var store: Store<LoginState, LoginAction>?
    private var runningMethodCount = 0

    var middleware: [Middleware<LoginState, LoginAction>] {
        [
            Middleware(withStore: { self.store = $0 }),
            .before { action, state in
                if action == .logoutTapped, state.isLoggedIn { self.begin() }
                return .none
            },
        ]
    }

    /// The same method, whose tokens are revoked if a signal has come before them.
    func covering(_ method: @escaping SignInMethod) -> SignInMethod {
        { [self] ask in
            runningMethodCount += 1
            defer {
                runningMethodCount -= 1
                cancelSignInIfExiting()
            }
            begin()
            return try await method(ask)
        }
    }

    /// The delay polls, because a signal handler can only set a flag.
    private func begin() {
        let work = VitalWork()
        Task {
            while isBusy {
                cancelSignInIfExiting()
                try? await Task.sleep(for: .milliseconds(50))
            }
            withExtendedLifetime(work) {}
        }
    }

    /// A renewal that is in flight at a logout brings tokens that must be revoked too.
    private var isBusy: Bool {
        guard let effects = store?.rootEffects else { return false }
        return runningMethodCount > 0
            || [.revocation, .renewalRequest].contains(where: effects.isRunning)
    }

    private func cancelSignInIfExiting() {
        if Signals.isExitPending { store?.run(.cancel(.signIn)) }
    }
}
