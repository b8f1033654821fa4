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

    static func view(of state: LoginState, theme: Theme) -> [Line] {
        let remarks = [state.error.map(errorLine), profileLine(state.profile)].compactMap(\.self)
        guard theme.isInteractive else { return [headline(state)] + remarks }
        return picture(of: state, remarks: remarks, theme: theme)
    }

    /// The form as a screen would show it: its fields, any remarks, and its button.
    private static func picture(of state: LoginState, remarks: [Line], theme: Theme) -> [Line] {
        func field(_ label: String, _ text: String) -> Line {
            "\(label.padded(to: 9), .dim) [ \(text.padded(to: 22)) ]"
        }
        func button(_ title: String) -> Line { "\("[ \(title) ]", .bold)" }
        let form = [field("E-mail", state.email), field("Password", state.password.description)]
        let codeForm = [field("E-mail", state.email), field("Code", "")]
        let approval = [
            ("Open", state.approval?.url?.absoluteString), ("Code", state.approval?.code),
        ]
        .compactMap { label, text in text.map { "\(label.padded(to: 9), .dim) \($0)" as Line } }
        let spinner: Line = "\(theme.hasUnicode ? "◐" : "*", .yellow)"
        let (fields, controls): ([Line], Line) =
            switch state.status {
            case .signedOut: (form, button("Sign in"))
            case .signingIn:
                (
                    approval.isEmpty ? form : approval,
                    "\(spinner) Signing in...  \(button("Cancel"))"
                )
            case .needsCode: (codeForm, "\(button("Send code"))  \(button("Cancel"))")
            case .verifyingCode: (codeForm, "\(spinner) Checking...  \(button("Cancel"))")
            case .signedIn: ([headline(state)], button("Sign out"))
            }
        let rule: Line = "\(String(repeating: theme.hasUnicode ? "─" : "-", count: 36), .dim)"
        return ([rule] + fields + remarks + [controls, rule]).map {
            ("  \($0)" as Line).wrapping(indent: 2)
        }
    }

    /// The parts of the view that a step brought.
    static func announcement(
        of action: LoginAction, from old: LoginState, to new: LoginState, theme _: Theme
    )
        -> [Line]
    {
        var lines: [Line] = []
        if old.status.name != new.status.name && !new.isLoading && new.error == nil
            || new.approval != nil && new.approval != old.approval
        {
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

    static func headline(_ state: LoginState) -> Line {
        if let approval = state.approval {
            let page: Line = approval.url.map { " at \($0.absoluteString, .bold)" } ?? ""
            return
                "Approve the sign-in\(approval.code.map { " with the code \($0, .bold)" as Line } ?? "")\(page)"
        }
        let user: Line = state.email.isEmpty ? "" : " as \(state.email, .bold)"
        return switch state.status {
        case .signedOut: "Signed out."
        case .signingIn: "Signing in\(user)..."
        case .needsCode: "This account has a second factor: send it with `code`."
        case .verifyingCode: "Checking the code..."
        case .signedIn: "\("Signed in", .green)\(user)."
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
