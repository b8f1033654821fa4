import Files

/// The parsers, for the package's fuzzer.
extension ConsoleApp {
    /// Returns a function that parses a script without running it, and says whether it was valid.
    package func scriptParser() throws -> @MainActor (LineReader) -> Bool {
        let interpreter = try Interpreter(inspecting: erased(), printer: silence())
        return { reader in
            var (reader, isValid) = (reader, true)
            while true {
                do {
                    guard let line = try reader.next() else { return isValid }
                    _ = interpreter.grammar.disclosure(of: line)
                    _ = try interpreter.parse(line)
                } catch {
                    isValid = false
                }
            }
        }
    }

    /// Whether a recording replays.
    package func replays(_ reader: LineReader) throws -> Bool {
        var replay = try Replay(reader, of: erased(), name: "fuzz", printer: silence())
        return replay.run() == .success
    }

    func erased() throws -> AnyApp {
        try AnyApp(self, engine: Engine(for: self))
    }

    private func silence() throws -> Printer {
        let nowhere = try File(writing: "/dev/null")
        return Printer(program: name, output: nowhere, errors: nowhere)
    }
}
