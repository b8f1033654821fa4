import Redux

/// Saves the e-mail and the tokens whenever the tokens change, and removes them on signing out.
/// The password is never saved.
///
/// At launch, dispatch ``LoginAction/sessionRestored(_:)`` with what the storage loads.
public func persistenceMiddleware(
    storage: some LoginStorage,
    onFailure: @escaping @MainActor (any Error) -> Void
) -> Middleware<LoginState, LoginAction> {
    .after { action, old, new in
        if case .sessionRestored = action { return .none }
        let session = new.session?.withoutRenewal
        guard session != old.session?.withoutRenewal else { return .none }
        do {
            // At once and not as an effect, so that saves keep their order and none is cancelled.
            try storage.save(SavedLogin(email: new.email, session: session))
        } catch {
            onFailure(error)
        }
        return .none
    }
}

extension Session {
    fileprivate var withoutRenewal: Session { Session(tokens: tokens, issuedAt: issuedAt) }
}
