import Files
import Redux

extension Interpreter {
    /// Keeps what is typed from now on. Call it just after ``start()``, with the time before that.
    func beginTranscript(launchedAt time: Duration) {
        transcript = Transcript(program: app.name, start: doesTimeMatter ? time : nil)
        transcript?.didLaunchChangeState = fields.contains {
            $0.format.isSaved && $0.differs(run.initialState, state)
        }
    }

    /// Writes what was typed as a script that goes the same way, and expects the state that it led to.
    func save(to path: String) throws {
        guard let transcript else {
            throw ConsoleError("save: only the prompt can save what was typed")
        }
        let file = PrivateFile(path: path)
        try file.update { old in
            guard old.isEmpty || transcript.savedPaths.contains(path) else {
                throw FileError(.write, path, reason: "it is not empty; choose another name")
            }
            return Array(script(of: transcript).map { $0 + "\n" }.joined().utf8)
        }
        self.transcript?.savedPaths.insert(path)
        let names = transcript.variables.map(\.name)
        printer.mention(
            .prose(
                "Saved \(path)."
                    + (names.isEmpty ? "" : " To run it, set \(names.joined(separator: ", ")).")))
        if transcript.didLaunchChangeState {
            context.warn(
                "this run began from a stored state, so the script passes only if it begins from the same"
            )
        }
    }

    private func script(of transcript: Transcript) -> [String] {
        let givenOptions = settings.appOptions.map(\.name)
        let options =
            givenOptions.isEmpty
            ? "" : " Run it with the same \(givenOptions.joined(separator: ", "))."
        var header = ["# Saved at the prompt of \(app.name)." + options]
        if !transcript.variables.isEmpty {
            header.append("# It reads these environment variables:")
        }
        header += transcript.variables.map { "#   \($0.name.escaped): \($0.use)" }
        // A person need not wait for an answer, so the script must not do that by itself.
        if doesTimeMatter { header.append("autowait off") }
        // In real time, a script's requests are not timed as the person's were.
        let fields = self.fields + (context.canSkipTime ? probes : [])
        let expectations = fields.filter { $0.format.isSaved && !$0.format.parameter.isSecret }
            .compactMap {
                field in
                field.value(in: state).map { Command.line("expect \(field.name)", [$0]) }
            }
        return header + run.prelude + transcript.lines + transcript.wait(until: clock.now)
            + expectations
    }
}
