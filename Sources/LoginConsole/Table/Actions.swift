import Login
import ReduxConsole

/// One row for each `LoginAction`. The names, and those of the arguments, are a stored format.
///
/// These rows give no values to try, because `LoginWorld` has the moves of `explore`.
@MainActor let loginActions: [Row<LoginState, LoginAction>] = [
    .command(
        "email", LoginAction.emailChanged, "Type the e-mail", named: "emailChanged",
        argument: .email, undo: restoreForm, refusal: { state, _ in state.whyNotEdit }
    ).explained("It applies while signed out."),
    .command(
        "password", LoginAction.passwordChanged,
        "Type the password; alone, ask for it without echo",
        named: "passwordChanged", argument: .secret("password"), undo: restoreForm,
        refusal: { state, _ in state.whyNotEdit }
    ).explained("It applies while signed out.", example: "password correct horse"),
    .command(
        "login", .loginTapped, "Sign in; or `login browser`, or `login device`",
        named: "loginTapped", refusal: \.whyNotLogIn
    )
    .explained(
        "It applies while signed out. Plain `login` sends nothing without a valid e-mail and a password.",
        example: "email demo@example.com", "password correct horse", "login"),
    .command(
        "code", LoginAction.codeSubmitted, "Send the second factor", named: "codeSubmitted",
        argument: .secret("code"), refusal: { state, _ in state.whyNotSendCode }
    ).explained("It applies when the server has asked for a code.", example: "code 012345"),
    .command(
        "cancel", .cancelTapped, "Give up signing in", named: "cancelTapped",
        refusal: \.whyNotCancel
    ).explained("It applies from `login` until you are signed in.", example: "login", "cancel"),
    .command("logout", .logoutTapped, "Sign out", named: "logoutTapped", refusal: \.whyNotLogOut)
        .explained("It applies while signed in. During a sign-in, it acts as `cancel`."),
    .command(
        "reset", .resetTapped, "Empty the form", named: "resetTapped", undo: restoreForm,
        refusal: \.whyNotEdit
    ).explained("It applies while signed out."),
    .command(
        "profile", .profile(.requested), "Load the profile again", named: "profileRequested",
        refusal: \.whyNotLoadProfile
    ).explained("It applies while signed in, unless the profile is loading already."),
    .command(
        "refresh", .refreshTapped, "Renew the tokens now", named: "refreshTapped",
        refusal: \.whyNotRenew
    ).explained("It applies while signed in with a refresh token, unless a renewal is under way."),

    .event(
        "formRestored", LoginAction.formRestored, argument: Argument.email.and(.secret("password"))),
    .event("tokensReceived", LoginAction.tokensReceived, argument: Argument.tokens.and(.email)),
    .event("loginSucceeded", LoginAction.loginSucceeded, argument: .session),
    .event("methodTapped", LoginAction.methodTapped, argument: .method),
    .event("approvalNeeded", LoginAction.approvalNeeded, argument: .approval),
    .event("loginFailed", LoginAction.loginFailed, argument: .error),
    .event("throttleEnded", .throttleEnded),
    .event("codeRequested", LoginAction.codeRequested, argument: .secret("challenge")),
    .event("codeFailed", LoginAction.codeFailed, argument: .error),
    .event("renewalDue", .renewalDue),
    .event("renewalSucceeded", LoginAction.renewalSucceeded, argument: .session),
    .event("renewalFailed", LoginAction.renewalFailed, argument: .error),
    .event("sessionRestored", LoginAction.sessionRestored, argument: .savedLogin),
    .event("storageUnreadable", .storageUnreadable),
    .event("storageChanged", .storageChanged),
    .event("profileNeedsRenewal", .profile(.renewalNeeded)),
    .event("profileLoaded", { .profile(.loaded($0)) }, argument: .profile),
    .event("profileFailed", { .profile(.failed($0)) }, argument: .error),
]

private func restoreForm(_ state: LoginState) -> LoginAction {
    .formRestored(email: state.email, password: state.password)
}
