import Files
import Redux

/// The `save` command.
extension Interpreter {
    /// Writes what was typed as a script that goes the same way, and says whether it does.
    func save(to path: String) async throws {
        guard let transcript, printer.places.isEmpty else {
            throw ConsoleError("save: only the prompt can save what was typed")
        }
        let draft = makeDraft(of: transcript)
        let published = canSkipTime ? publishedSecrets.map { ($0, $0.reveal()) } : []
        var standIns = Dictionary(published) { first, _ in first }
        var warning = obstacleToChecking(draft)
        if warning == nil {
            do { warning = try await check(draft, adding: &standIns) } catch {
                warning = "the script was not checked: \(Task.isCancelled ? "Ctrl-C" : "\(error)")"
            }
        }

        let script = SavedScript(draft, standIns: standIns)
        let bytes = script.bytes
        try PrivateFile(path: path).update { old in
            guard old.isEmpty || transcript.savedScripts.contains(old) else {
                let reason = "it is not empty, and not as this run saved it; choose another name"
                throw FileError(.write, path, reason: reason)
            }
            return bytes
        }
        self.transcript?.savedScripts.insert(bytes)

        var message = "Saved \(path)."
        if transcript.failedExpectation != nil {
            message += " It ends in the `expect` that failed, so it fails until the bug is fixed."
        }
        if !script.variables.isEmpty {
            message += " To run it, set \(script.variables.map(\.name).joined(separator: ", "))."
        }
        printer.mention("\(message)")
        if !draft.replacements.isEmpty {
            printer.warning(
                "text that may be a password in the wrong place is saved as text-1 and so on")
        }
        warning.map(printer.warning)
    }

    // MARK: What the script holds

    /// Whether a command that has just run belongs in the script.
    func isSaved(_ command: Command) -> Bool {
        switch command.meaning {
        case .action, .undo, .redo, .custom: true
        case .expect: past == nil
        // Simulated time is saved as it passed, whether it was waited for or skipped.
        case .wait: !canSkipTime
        case .state, .timeline, .jump, .autowait, .source, .save, .help, .clear, .quit: false
        }
    }

    private func makeDraft(of transcript: Transcript) -> SavedScript.Draft {
        let failed = transcript.failedExpectation
        // An `expect` of doubtful text could not hold once that is replaced.
        let entries =
            transcript.entries.filter {
                $0.invocation.command.words.first != "expect" || doubtfulTexts(in: $0).isEmpty
            } + [failed].compactMap(\.self)
        var replacements: [String: String] = [:]
        for text in entries.flatMap(doubtfulTexts) where replacements[text] == nil {
            replacements[text] = "text-\(replacements.count + 1)"
        }
        let names = options.appOptions.map(\.name).joined(separator: ", ")
        return SavedScript.Draft(
            program: app.name,
            comment: "Saved at the prompt of \(app.name)."
                + (names.isEmpty ? "" : " Run it with the same \(names)."),
            // A person need not wait for an answer, so the script must not do that by itself.
            opening: (doesTimeMatter ? ["autowait off"] : []) + run.prelude,
            start: transcript.start, entries: entries,
            ending: failed == nil
                ? (clock.now, expectations(hiding: replacements.keys)) : (nil, []),
            replacements: replacements)
    }

    private func doubtfulTexts(in entry: Transcript.Entry) -> [String] {
        entry.invocation.doubtfulTexts.filter(isStillDoubtful)
    }

    private func isStillDoubtful(_ text: String) -> Bool {
        !text.isEmpty && run.backend?.harmlessTexts.contains(text) != true
    }

    /// An `expect` for each field, unless its value may be a secret.
    private func expectations(hiding doubtfulTexts: some Collection<String>) -> [String] {
        // In real time, a script's requests are not timed as the person's were.
        (fields + (canSkipTime ? probes : [])).compactMap { field in
            let parameter = field.format.parameter
            guard field.format.isSaved, !parameter.isSecret, let value = field.value(in: state),
                parameter.isMemorable(value) || !isStillDoubtful(value),
                parameter.extent != .restOfLine || !doubtfulTexts.contains(where: value.contains)
            else { return nil }
            return Command.line("expect \(field.name)", [value])
        }
    }

    /// The secrets of the app's fake, and those that its table gives `explore` to try.
    private var publishedSecrets: [Secret] {
        let samples = app.actions.flatMap { row in
            (row.typing?.samples ?? []).flatMap { zip(row.format.parameters, $0) }
        }
        return (run.backend?.publishedSecrets ?? [])
            + samples.compactMap { parameter, text in
                parameter.isSecret ? text.map(Secret.init(_:)) : nil
            }
    }

    // MARK: Checking it

    private func obstacleToChecking(_ draft: SavedScript.Draft) -> String? {
        guard canSkipTime else {
            return
                "the script was not checked, because that would use the real server. Each of its "
                + "lines waits for its answer, so a `cancel` or a `wait` that was cut short may differ"
        }
        let files = options.appOptions.filter { $0.parameter?.isFile == true }.map(\.name)
        let commands = draft.entries.map(\.invocation.command).filter {
            $0.mayWriteFile && $0.parameters.contains(where: \.isFile)
        }
        return (files + commands.map(\.name)).first.map {
            "the script was not checked, because that would use the file of \($0). "
                + "It passes only if that file is as it was at the start"
        }
    }

    /// Runs the script with the real secrets, and finds stand-ins with which it goes the same way.
    ///
    /// - Returns: What is wrong with the script, if anything.
    private func check(_ draft: SavedScript.Draft, adding standIns: inout [Secret: String])
        async throws -> String?
    {
        func trial(_ standIns: [Secret: String]) async throws -> ScriptTrial {
            try await ScriptTrial(
                of: SavedScript(draft, standIns: standIns), arguments: options.appArguments)
        }
        let real = try await trial(standIns)
        let problem = warning(
            about: real, lineCount: SavedScript(draft, standIns: standIns).lines.count)

        var seen = Set(standIns.keys)
        let secrets = draft.entries.flatMap(\.invocation.secrets).filter {
            seen.insert($0).inserted
        }
        if secrets.isEmpty { return problem }
        let madeUp = secrets.enumerated().map { ($1, "secret-\($0 + 1)") }
        let all = standIns.merging(madeUp) { $1 }
        if try await trial(all).hasSameOutcome(as: real) {
            standIns = all
            return problem
        }
        // Some secret matters, such as a right code that was typed with a space in it.
        for (secret, text) in madeUp {
            for candidate in [text] + publishedSecrets.map({ $0.reveal() }) {
                let more = standIns.merging([secret: candidate]) { $1 }
                guard try await trial(more).hasSameOutcome(as: real) else { continue }
                standIns = more
                break
            }
        }
        return problem
    }

    private func warning(about trial: ScriptTrial, lineCount: Int) -> String? {
        let shouldFail = transcript?.failedExpectation != nil
        guard let failure = trial.failure else {
            return shouldFail
                ? "in a fresh app the script passes, so it does not show the bug" : nil
        }
        if shouldFail, failure.lineNumber == lineCount { return nil }
        return "the script does not hold in a fresh app: \(failure.message)"
    }
}
