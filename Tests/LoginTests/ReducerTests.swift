import Foundation
import Login
import Testing

struct ReducerTests {
    @Test func `the e-mail is checked before the password`() {
        #expect(LoginState().after(.loginTapped) == LoginState(error: .invalidEmail))
        #expect(
            LoginState(email: "a@b").after(.loginTapped)
                == LoginState(email: "a@b", error: .emptyPassword))
    }

    @Test func `a refusal reads as Invalid credentials`() {
        #expect(LoginState().errorMessage == nil)
        let state = LoginState.filledIn.after(.loginTapped, .loginFailed(.invalidCredentials))
        #expect(state.errorMessage == "Invalid credentials")
    }

    @Test func `a throttled code waits, and leaves no throttle behind a cancel`() {
        let state = LoginState.filledIn.after(
            .loginTapped, .codeRequested(challenge: "c"), .codeSubmitted("1"),
            .codeFailed(.throttled(retryAfter: nil)))
        #expect(state.after(.codeSubmitted("2")) == state)
        #expect(state.after(.throttleEnded, .codeSubmitted("2")).isLoading)
        #expect(state.after(.cancelTapped, .passwordChanged("pw"), .loginTapped).isLoading)
    }

    @Test func `a renewal without a refresh token keeps the old one`() {
        let renewed = Session(tokens: Tokens(access: "a2"), issuedAt: .zero)
        let state = LoginState(status: .signedIn(.sample)).after(
            .refreshTapped, .renewalSucceeded(renewed))
        #expect(state.session?.tokens == Tokens(access: "a2", refresh: "r1"))
    }

    @Test func `a session with no refresh token ends when it is due, not when it is asked`() {
        let state = LoginState(
            email: "a@b", status: .signedIn(Session(tokens: Tokens(access: "a"), issuedAt: .zero)))
        #expect(state.after(.refreshTapped) == state)
        #expect(state.after(.renewalDue) == LoginState(email: "a@b", error: .sessionExpired))
        #expect(
            state.after(.profile(.renewalNeeded))
                == LoginState(email: "a@b", error: .sessionExpired))
    }

    @Test(arguments: [
        "a@b", "first.last+tag@mail.example.org", "{x}|~@10.0.0.1", ".dots..anywhere.@x",
        "zoë@bücher.example",
        "用户@例子.中国", "e\u{301}@x", "a@" + String(repeating: "b", count: 63),
        String(repeating: "é", count: 252) + "@b",
    ])
    func `valid e-mail`(email: String) {
        #expect(LoginState(email: email, password: "pw").after(.loginTapped).isLoading)
    }

    @Test(arguments: [
        "", "ab", "@b", "a@", "a@b@c", "a b@c", "a\u{A0}@b", "a@b.", "a@.b", "a@-b", "a@b-",
        "a@b_c", "(a)@b", "🦆@b",
        "a\0@b", "a@" + String(repeating: "b", count: 64),
        String(repeating: "é", count: 253) + "@b",
    ])
    func `invalid e-mail`(email: String) {
        #expect(LoginState(email: email, password: "pw").after(.loginTapped).error == .invalidEmail)
    }

    @Test(arguments: [
        (" \t\u{0C}A@b\r\n", "A@b"), ("a\r\n@b", "a@b"), ("\u{A0}a\u{A0}b\u{3000}", "a\u{A0}b"),
        ("\u{202A} a\u{200B}\u{AD}@\u{FE0F}\u{E0100}b\u{3164}\u{2060} \u{FEFF}", "a@b"),
        (" \n ", ""),
    ])
    func `an e-mail is stored without what pasting brings`(typed: String, stored: String) {
        #expect(LoginState().after(.emailChanged(typed)).email == stored)
    }
}

struct TextTests {
    @Test
    func
        `a user name that is typed key by key keeps its space, and is sent without one at its end`()
    {
        var state = LoginState(password: "p").with { $0.acceptsUserNames = true }
        for key in " Ann Lee " { state = state.after(.emailChanged(state.email + String(key))) }
        #expect(state.after(.loginTapped).email == "Ann Lee")
    }

    @Test(arguments: LoginError.all)
    func `an error's localized description is its message`(error: LoginError) {
        #expect((error as any Error).localizedDescription == error.message)
    }
}
