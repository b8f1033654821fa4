import Login
import ReduxConsole

/// One row for each `LoginAction`. The names, and those of the arguments, are a stored format.
///
/// They give no values to try, because `LoginWorld` has the moves of `explore`.
@MainActor let loginActions: [Row<LoginState, LoginAction>] = [
    .command(
        "email", LoginAction.emailChanged, "Type the e-mail", named: "emailChanged",
        argument: .email, undo: restoreForm, refusal: { state, _ in state.whyNotEdit }),
    .command(
        "password", LoginAction.passwordChanged,
        "Type the password; alone, ask for it without echo",
        named: "passwordChanged", argument: .secret("password"), undo: restoreForm,
        refusal: { state, _ in state.whyNotEdit }),
    .command("login", .loginTapped, "Sign in", named: "loginTapped", refusal: \.whyNotLogIn),
    .command(
        "code", LoginAction.codeSubmitted, "Send the second factor", named: "codeSubmitted",
        argument: .secret("code"),
        refusal: { state, _ in state.whyNotSendCode }),
    .command(
        "cancel", .cancelTapped, "Give up signing in", named: "cancelTapped",
        refusal: \.whyNotCancel),
    .command("logout", .logoutTapped, "Sign out", named: "logoutTapped", refusal: \.whyNotLogOut),
    .command(
        "reset", .resetTapped, "Empty the form", named: "resetTapped", undo: restoreForm,
        refusal: \.whyNotEdit),
    .command(
        "profile", .profile(.requested), "Load the profile again", named: "profileRequested",
        refusal: \.whyNotLoadProfile),
    .command(
        "refresh", .refreshTapped, "Renew the tokens now", named: "refreshTapped",
        refusal: \.whyNotRenew),

    .event(
        "formRestored", LoginAction.formRestored, argument: Argument.email.and(.secret("password"))),
    .event("loginSucceeded", LoginAction.loginSucceeded, argument: .session),
    .event("loginFailed", LoginAction.loginFailed, argument: .error),
    .event("throttleEnded", .throttleEnded),
    .event("codeRequested", LoginAction.codeRequested, argument: .secret("challenge")),
    .event("codeFailed", LoginAction.codeFailed, argument: .error),
    .event("renewalDue", .renewalDue),
    .event("renewalSucceeded", LoginAction.renewalSucceeded, argument: .session),
    .event("renewalFailed", LoginAction.renewalFailed, argument: .error),
    .event("sessionRestored", LoginAction.sessionRestored, argument: .savedLogin),
    .event("profileNeedsRenewal", .profile(.renewalNeeded)),
    .event("profileLoaded", { .profile(.loaded($0)) }, argument: .profile),
    .event("profileFailed", { .profile(.failed($0)) }, argument: .error),
]

private func restoreForm(_ state: LoginState) -> LoginAction {
    .formRestored(email: state.email, password: state.password)
}
