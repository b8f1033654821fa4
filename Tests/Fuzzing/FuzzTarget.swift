import Console
import Files
import Foundation
import LoginCLI

/// The parsers that the project wrote. Each must survive any bytes.
@MainActor
package enum FuzzTarget: String, Sendable {
    case script, recording, session

    private static let grammar: Grammar<Instruction<LoginApp>> = LoginApp.grammar

    /// Returns whether the input was accepted.
    package func run(_ input: [UInt8]) -> Bool {
        switch self {
        case .script:
            return Self.parseScript(Self.reader(of: input))
        case .recording:
            guard let nowhere = try? File(writing: "/dev/null") else { return false }
            let printer = Printer(program: "fuzz", output: nowhere, errors: nowhere)
            var replay = Replay<LoginApp>(Self.reader(of: input), name: "fuzz", printer: printer)
            return replay.run() == .success
        case .session:
            return (try? SessionFile(path: "fuzz", backend: "fake").decode(input)) != nil
        }
    }

    private static func parseScript(_ reader: LineReader) -> Bool {
        var (reader, isAccepted) = (reader, true)
        while true {
            do {
                guard let line = try reader.next() else { return isAccepted }
                _ = grammar.disclosure(of: line)
                _ = try grammar.parse(line)
            } catch {
                isAccepted = false
            }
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
