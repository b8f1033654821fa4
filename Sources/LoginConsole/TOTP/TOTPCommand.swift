import Login
import LoginOAuth
import ReduxConsole

extension LoginRun {
    /// The `totp` command, which works out the second factor and sends it.
    ///
    /// With a `realServer`, a code that is about to expire is passed over. The next one is submitted
    /// at once, and its request is held until it is valid. So a script waits for it, and `cancel`
    /// stops it, as with any request.
    func totpCommand(realServer: RequestMonitor?) -> Command {
        Command(
            "totp", .secret("key"), "Send the code for a base32 key or an otpauth:// URL"
        ) { [self] key in
            do {
                let totp = try TOTP(key)
                let time = realServer == nil ? clock.now : totp.sendingTime(from: clock.now)
                realServer?.earliestCodeTime = time
                try dispatch(.codeSubmitted(totp.code(at: time)))
            } catch let error as ValidationError {
                throw ConsoleError("totp: \(error)")
            }
        }
    }
}
