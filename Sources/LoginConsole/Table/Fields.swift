import Login
import ReduxConsole

@MainActor let loginFields: [Field<LoginState>] = [
    Field("email", argument: .email) { $0.email },
    Field("password") { $0.password },
    Field("status", argument: .choice("value")) { $0.status.name },
    Field("isLoading", showsChanges: false) { $0.isLoading },
    Field("isLoggedIn", showsChanges: false) { $0.isLoggedIn },
    Field("error", argument: errorName) { $0.error?.name ?? "none" },
    Field("errorMessage", showsChanges: false) { $0.errorMessage ?? "" },
    Field("user.id", showsChanges: false) { $0.user?.id ?? "" },
    Field("profile", argument: .choice("value")) { ProfileStatus($0.profile) },
    Field("profile.name", showsChanges: false) { $0.profile.value?.name ?? "" },
    Field("profile.email", showsChanges: false) { $0.profile.value?.email ?? "" },
    Field("profile.age", showsChanges: false) { $0.profile.value?.age.map(String.init) ?? "" },
    Field("renewal", argument: .choice("value"), showsChanges: false) { RenewalStatus($0) },
    Field("renewal.error", argument: errorName, showsChanges: false) {
        $0.renewalError?.name ?? "none"
    },
    Field("approval", argument: .choice("value", of: ["none", "pending"])) {
        $0.approval == nil ? "none" : "pending"
    },
    Field("approval.url", showsChanges: false, isSaved: false) {
        $0.approval?.url?.absoluteString ?? ""
    },
    Field("approval.code", showsChanges: false, isSaved: false) { $0.approval?.code ?? "" },
]

private var errorName: Argument<String> {
    .choice("value", of: ["none"] + LoginError.all.map(\.name))
}

private enum ProfileStatus: String, CaseIterable {
    case idle, loading, loaded, failed

    init(_ profile: Loadable<Profile, LoginError>) {
        self =
            switch profile {
            case .idle: .idle
            case .loading: .loading
            case .loaded: .loaded
            case .failed: .failed
            }
    }
}

private enum RenewalStatus: String, CaseIterable {
    case none, scheduled, inFlight, failed

    init(_ state: LoginState) {
        guard case .signedIn(let session) = state.status else {
            self = .none
            return
        }
        self =
            switch session.renewal {
            case .scheduled: session.canRenew && session.tokens.lifetime != nil ? .scheduled : .none
            case .inFlight: .inFlight
            case .backingOff: .failed
            }
    }
}

extension LoginState {
    var renewalError: LoginError? {
        guard case .signedIn(let session) = status, case .backingOff(_, let error) = session.renewal
        else { return nil }
        return error
    }
}
