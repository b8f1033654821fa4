import Foundation
import Login
import LoginOAuth
import ReduxConsole

extension LoginRun {
    /// The `totp` command, which works out the second factor and sends it.
    var totpCommand: Command {
        Command(
            "totp", .secret("key"), "Send the code for a base32 key or an otpauth:// URL"
        ) { [self] key in
            let now = Date(timeIntervalSince1970: clock.now / .seconds(1))
            do {
                try dispatch(.codeSubmitted(TOTP(key).code(at: now)))
            } catch let error as ValidationError {
                throw ConsoleError("totp: \(error)")
            }
        }
    }
}
