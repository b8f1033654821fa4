import Foundation
import TestSupport

/// `openssl s_server` on 127.0.0.1, with a new certificate for that address alone. It answers every
/// GET with a web page.
final class TLSServer {
    let folder: Folder
    let url: String
    private let process: pid_t

    var certificate: String { folder.path + "/certificate.pem" }

    /// `options` are added to those of `s_server`.
    init(options: String = "") async throws {
        folder = try Folder()
        let outcome = try await folder.run(
            """
            openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
                -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem || exit
            touch log
            timeout 600 openssl s_server -accept 127.0.0.1:0 -cert certificate.pem -key key.pem -www \(options) &>log &
            until grep -m 1 ACCEPT log; do kill -0 $! || exit; sleep 0.05; done
            echo $!
            """)
        guard let match = outcome.output.firstMatch(of: /ACCEPT (\S+)\n(\d+)/),
            let process = pid_t(match.2)
        else { throw POSIXError(.ENOEXEC, userInfo: [NSDebugDescriptionErrorKey: outcome.errors]) }
        self.process = process
        url = "https://\(match.1)"
    }

    deinit {
        kill(process, SIGTERM)
    }
}
