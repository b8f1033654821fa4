import Login
import ReduxTesting

extension FakeAuthAPI {
    /// The requests of one kind, as a stub for a console to steer.
    package func stub(_ kind: RequestKind) -> Stub<FakeServer.Request, FakeServer.Answer> {
        let failures = Failure.allCases.map {
            NamedFailure(name: $0.rawValue, error: $0.error(for: kind))
        }
        return Stub(kind.rawValue, failures: failures, desk: desk(kind))
    }
}
