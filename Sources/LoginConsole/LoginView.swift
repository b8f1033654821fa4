import Login
import ReduxConsole

/// What a person sees of a state.
enum LoginView {
    static func prompt(for state: LoginState) -> (label: String, tint: Tint) {
        switch state.status {
        case .signedOut: ("signed out", .cyan)
        case .signingIn: ("signing in", .yellow)
        case .needsCode: ("needs code", .yellow)
        case .verifyingCode: ("verifying code", .yellow)
        case .signedIn: ("signed in", .green)
        }
    }

    static func view(of state: LoginState, theme _: Theme) -> [Line] {
        [headline(state), state.error.map(errorLine), profileLine(state.profile)].compactMap(\.self)
    }

    /// The parts of the view that a step brought.
    static func announcement(
        of action: LoginAction, from old: LoginState, to new: LoginState, theme _: Theme
    )
        -> [Line]
    {
        var lines: [Line] = []
        if old.status.name != new.status.name, !new.isLoading, new.error == nil {
            lines.append(headline(new))
        }
        if let error = new.error,
            error != old.error
                || (action == .loginTapped && old.whyNotLogIn == nil)
        {
            lines.append(errorLine(error))
        }
        if old.profile.isLoading, !new.profile.isLoading, let line = profileLine(new.profile) {
            lines.append(line)
        }
        return lines
    }

    private static func headline(_ state: LoginState) -> Line {
        switch state.status {
        case .signedOut: "Signed out."
        case .signingIn: "Signing in as \(state.email, .bold)..."
        case .needsCode: "This account has a second factor: send it with `code`."
        case .verifyingCode: "Checking the code..."
        case .signedIn: "\("Signed in", .green) as \(state.email, .bold)."
        }
    }

    private static func errorLine(_ error: LoginError) -> Line {
        "\(error.message + ".", .red)"
    }

    private static func profileLine(_ profile: Loadable<Profile, LoginError>) -> Line? {
        switch profile {
        case .idle:
            return nil
        case .loading:
            return "Loading the profile..."
        case .failed(.sessionExpired):
            return "The profile did not load. \("The server refused even a new token.", .red)"
        case .failed(let error):
            return "The profile did not load. \(errorLine(error))"
        case .loaded(let profile):
            let age = profile.age.map { ", age \($0)" } ?? ""
            return "Profile: \(profile.name ?? profile.email ?? "no name", .bold)\(age)."
        }
    }
}
