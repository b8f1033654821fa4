import Console
import Login

/// What helps to tell why a script does not do what was expected.
extension LoginApp {
    package func problems(in state: LoginState) -> [String] {
        let errors = [
            ("error", state.error), ("profile error", state.profile.error),
            ("renewal error", state.renewalError), ("revocation error", monitor.revocationError),
        ]
        return errors.compactMap { name, error in error.map { "\(name): \($0.explanation)" } }
    }

    package func details(of state: LoginState) -> [(name: String, value: String)] {
        let held = (fake?.pending ?? []).filter(\.isHeld).map {
            RequestMonitor.Request(kind: $0.kind, number: $0.number)
        }
        let details = [
            ("token", state.session.map(expiry)),
            ("requests out", list(monitor.awaited.subtracting(held))),
            ("requests held", list(Set(held))),
        ]
        return details.compactMap { name, value in value.map { (name, $0) } }
    }

    private func expiry(of session: Session) -> String {
        guard let lifetime = session.tokens.lifetime else { return "has no known expiry" }
        let left = session.issuedAt + lifetime - clock.now
        guard left > .zero else { return "has expired" }
        return
            "expires in \((left < .seconds(1) ? left : .seconds(left.components.seconds)).script)"
    }

    /// `login 1 (given up), login 2`, with the numbers that `fake release` takes.
    private func list(_ requests: Set<RequestMonitor.Request>) -> String? {
        let sorted = requests.sorted {
            ($0.kind.rawValue, $0.number) < ($1.kind.rawValue, $1.number)
        }
        var names = sorted.prefix(10).map {
            "\($0.kind.rawValue) \($0.number)" + (monitor.awaited.contains($0) ? "" : " (given up)")
        }
        if sorted.count > names.count { names.append("and \(sorted.count - names.count) more") }
        return names.isEmpty ? nil : names.joined(separator: ", ")
    }
}
