import Redux

/// Runs the method that the user has chosen. It shares its id with the password's request, so
/// ``authMiddleware(api:clock:keeper:)`` cancels both alike.
func methodMiddleware(
    methods: [String: SignInMethod], keeper: SessionKeeper
) -> Middleware<LoginState, LoginAction> {
    .after { action, old, _ in
        guard case .methodTapped(let name, let parameters) = action, old.isSignedOut else {
            return .none
        }
        guard let method = methods[name] else {
            return .send(
                .loginFailed(
                    .misconfigured(
                        "There is no sign-in method \"\(name)\"; give it to loginFeature")))
        }
        return .run(timeout: .seconds(30 * 60)) { send in
            let attempt = SignInAttempt(parameters: parameters) { send(.approvalNeeded($0)) }
            let (tokens, email) = try await keeper.context.run { try await method(attempt) }
            send(.tokensReceived(tokens, email: email ?? ""))
            keeper.revokeUnlessTaken(tokens)
        } catch: {
            switch $0 {
            case is CancellationError: .cancelTapped
            // The person has not answered, so the server is not blamed.
            case EffectError.timedOut: .loginFailed(.codeExpired)
            default: .loginFailed(LoginError($0))
            }
        }
        .cancellable(id: .signIn)
        .named(.method(name))
    }
}

extension EffectID {
    /// This id is the app's, which tells the explorer that the effect runs the app's code.
    package static func method(_ name: String) -> EffectID { EffectID("method \(name)") }
}
