import TestSupport
import Testing

struct DiagnosisEndToEndTests {
    @Test func `a failed renewal and a failed revocation each warn, and add no JSON line`()
        async throws
    {
        let script =
            signIn
            + "fake fail refresh server\nrefresh\nfake hold logout\nlogout\nexpect revocation pending\nwait 15s\n"
        let outcome = try await run("loginflow --json", input: script + "expect revocation failed")
        #expect((outcome.status, outcome.lines.count) == (0, 9))
        #expect(
            outcome.errors == """
                stdin:5: warning: the renewal failed, and will be tried again: server (The server had a problem; try again later)
                stdin:9: warning: the revocation failed, so the tokens may still work: timeout (The server did not answer in time)

                """)
    }

    @Test func `a revocation that is still held when the script ends is no failure`() async throws {
        let outcome = try await run("loginflow -q", input: signIn + "fake hold logout\nlogout")
        #expect((outcome.status, outcome.output, outcome.errors) == (0, "", ""))
    }

    @Test(arguments: [
        (
            "email a@b\npassword x\nlogin\nexpect isLoggedIn true",
            "it is false; error: invalidCredentials (Invalid credentials)"
        ),
        (
            "fake fail profile network\n\(signIn)expect profile loaded",
            "it is failed; profile error: network"
        ),
        ("email a@b\npassword x # mine\nlogin", "stdin:2: password: a # here may be a comment"),
        ("email otp@example.com\npassword battery staple\nlogin\n012345", "type `code` before it"),
        ("explore", "`explore` goes after the program's name"),
        ("frobnicate", "stdin:1: unknown command; `help` lists them all"),
        ("password-from /dev/null", "stdin:1: cannot read /dev/null: its first line is empty"),
        ("email a@b xyzzy", "stdin:1: email: nothing may follow EMAIL"),
    ])
    func `stderr names the cause`(script: String, cause: String) async throws {
        #expect(try await run("loginflow", input: script).errors.contains(cause))
    }

    @Test func `nothing is said of what a password from a file holds`() async throws {
        let outcome = try await run(
            "echo 'a #b' > pw; loginflow", input: "email a@b\npassword-from pw\nlogin")
        #expect((outcome.lines.last, outcome.errors) == ("Invalid credentials.", ""))
    }

    @Test func `state shows the token's expiry and the open requests`() async throws {
        let script =
            "fake hold login\n\(signIn)cancel\nlogin\nfake hold profile\nfake release login 2\nwait 1.5s\n"
            + "fake hold refresh\nrefresh\nstate"
        let outcome = try await run("loginflow -q", input: script)
        #expect(
            outcome.lines.suffix(2) == [
                "  token          expires in 59m58s",
                "  requests held  login 1 (given up), profile 1, refresh 1",
            ])
    }

    @Test(
        arguments: [
            (#"\357\273\277# caf\351\nlogin # \223\372\226\173\n"#, 0),
            (#"email a # caf\351\n"#, 2), (#"login \351 # c\n"#, 2),
        ] as [(String, Int32)])
    func `a comment may be in any encoding, and nothing else may`(bytes: String, status: Int32)
        async throws
    {
        let outcome = try await run("printf '\(bytes)' | loginflow")
        #expect((outcome.status, outcome.output.contains("loginTapped")) == (status, status == 0))
    }
}
