import ReduxConsole

/// The options that only `loginflow` has.
@MainActor
final class LoginSettings {
    private(set) var sessionPath: String?
    private(set) var acceptsUserNames = false
    let server = ServerSettings()

    var options: [Option] {
        [
            Option("--session", .file, "Stay signed in between runs") { self.sessionPath = $0 }
                .leftOutOfScripts,
            Option("--user-names", "Let the e-mail be a user name", isRecorded: true) {
                self.acceptsUserNames = true
            },
        ] + server.options
    }

    func validate(scriptCount: Int) throws(ConsoleError) {
        guard sessionPath == nil || scriptCount <= 1 else {
            throw ConsoleError("--session takes at most one script")
        }
        try server.validate()
    }
}
