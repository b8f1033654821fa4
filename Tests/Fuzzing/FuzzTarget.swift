import Files
import Foundation
import LoginCLI
import LoginOAuth
import ReduxConsole

/// The parsers that the project wrote. Each must survive any bytes.
@MainActor
package enum FuzzTarget: String, Sendable {
    case script, recording, session, description

    private static let app = loginApp()
    private static let parseScript = try? app.scriptParser()

    /// Returns whether the input was accepted.
    package func run(_ input: [UInt8]) -> Bool {
        switch self {
        case .script:
            return Self.parseScript?(Self.reader(of: input)) == true
        case .recording:
            return (try? Self.app.replays(Self.reader(of: input))) == true
        case .description:
            return (try? APIDescription(input)) != nil
        case .session:
            return (try? SessionFile(path: "fuzz", backend: "fake").decode(input)) != nil
        }
    }

    /// Reads in small pieces, so that characters and line ends are split.
    private static func reader(of input: [UInt8]) -> LineReader {
        LineReader(input, chunkSize: 61)
    }
}

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ bytes: UnsafePointer<UInt8>, _ count: Int) -> CInt {
    let input = Array(UnsafeBufferPointer(start: bytes, count: count))
    let name = getenv("FUZZ_TARGET").map { String(cString: $0) } ?? ""
    MainActor.assumeIsolated {
        guard let target = FuzzTarget(rawValue: name) else {
            fatalError("FUZZ_TARGET names no parser")
        }
        _ = target.run(input)
    }
    return 0
}
