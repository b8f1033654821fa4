import Files
import Redux

extension Interpreter {
    /// Starts the app, and keeps what is typed from now on.
    func startTranscript() {
        let time = clock.now
        start()
        transcript = Transcript(program: app.name, start: canSkipTime && hasHadEffects ? time : nil)
        transcript?.beganElsewhere = app.fields.contains {
            $0.isSaved && $0.differs(launch.initialState, state)
        }
    }

    func performAndTranscribe(_ invocation: Invocation) throws -> Command.Sequel {
        let time = clock.now
        didMeetPast = false
        let sequel = try invocation.perform()
        // Simulated time is written as it passed, whether it was waited for or skipped.
        if case .wait = sequel, canSkipTime { return sequel }
        if invocation.command.isSaved, !didMeetPast {
            transcript?.add(invocation, at: canSkipTime && hasHadEffects ? time : nil)
        }
        return sequel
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
        host.printer.mention(
            .prose(
                "Saved \(path)."
                    + (names.isEmpty ? "" : " To run it, set \(names.joined(separator: ", ")).")))
        if transcript.beganElsewhere {
            host.warn(
                "this run began from a stored state, so the script passes only if it begins from the same"
            )
        }
    }

    private func script(of transcript: Transcript) -> [String] {
        let options =
            givenOptions.isEmpty
            ? "" : " Run it with the same \(givenOptions.joined(separator: ", "))."
        var header = ["# Saved at the prompt of \(app.name)." + options]
        if !transcript.variables.isEmpty {
            header.append("# It reads these environment variables:")
        }
        header += transcript.variables.map { "#   \($0.name.escaped): \($0.use)" }
        // A person need not wait for an answer, so the script must not do that by itself.
        if canSkipTime, hasHadEffects { header.append("autowait off") }
        // In real time, a script's requests are not timed as the person's were.
        let fields = app.fields + (canSkipTime ? probes : [])
        let expectations = fields.filter { $0.isSaved && !$0.parameter.isSecret }.compactMap {
            field in
            field.value(in: state).map { Command.line("expect \(field.name)", [$0]) }
        }
        return header + launch.prelude + transcript.lines + transcript.wait(until: clock.now)
            + expectations
    }
}
