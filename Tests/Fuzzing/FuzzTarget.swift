// The console's parsers are internal, and only a debug build lets another module reach them.
#if DEBUG
    import Files
    import Foundation
    import Login
    import LoginConsole
    import LoginOAuth

    @testable import ReduxConsole

    /// The parsers that the project wrote. Each must survive any bytes.
    @MainActor
    package enum FuzzTarget: String, Sendable {
        case script, recording, session, description

        private static let app = loginApp()
        private static let printer = (try? File(writing: "/dev/null")).map {
            Printer(program: "fuzz", output: $0, errors: $0)
        }

        private static let interpreter = printer.flatMap {
            try? Interpreter(app, for: .inspection, printer: $0)
        }

        /// Returns whether the input was accepted.
        package func run(_ input: [UInt8]) -> Bool {
            // Small pieces split characters and line ends.
            var reader = LineReader(input, chunkSize: 61)
            switch self {
            case .script:
                guard let grammar = Self.interpreter?.grammar else { return false }
                var isValid = true
                while let line = try? reader.next() {
                    _ = grammar.isSafeToRecall(line.text)
                    if case .failure = grammar.parse(line)?.invocation { isValid = false }
                }
                return isValid
            case .recording:
                var replay = Self.printer.map {
                    Replay(reader, of: Self.app, file: .standardInput, printer: $0)
                }
                return replay?.run() == .success
            case .description:
                return (try? APIDescription(input)) != nil
            case .session:
                return (try? SessionFile(path: "fuzz", backend: "fake").decode(input)) != nil
            }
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
#endif
