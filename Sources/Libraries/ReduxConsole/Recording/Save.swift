import Files
import Redux
import ReduxTesting

/// The `save` command.
extension Interpreter {
    /// Writes what was typed as a script that goes the same way.
    func save(to path: String) async throws {
        guard let transcript, printer.places.isEmpty else {
            throw ConsoleError("save: only the prompt can save what was typed")
        }
        guard try !options.files.contains(where: { try Path($0).isSameFile(as: Path(path)) }) else {
            throw FileError(.write, path, reason: "this run uses it; choose another name")
        }
        // The script waits for a real server's answers before it checks the fields.
        if !canSkipTime { await clock.settle() }
        let draft = try makeDraft(of: transcript)
        let published = canSkipTime ? publishedSecrets.map { ($0, $0.reveal()) } : []
        var standIns = Dictionary(published) { first, _ in first }
        if canSkipTime, app.runsOnlyLibraryCode { try await findStandIns(&standIns, for: draft) }
        guard !Task.isCancelled else {
            throw ConsoleError("save: interrupted, and nothing was written")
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
        if !draft.replacements.isEmpty {
            message += " Text that may be a password in the wrong place is text-1 and so on."
        }
        printer.mention("\(message)")
    }

    // MARK: What the script holds

    /// Whether a command that has just run belongs in the script.
    func isSaved(_ command: Command) -> Bool {
        switch command.meaning {
        case .action, .undo, .redo, .custom: true
        case .expect: history.past == nil
        // Simulated time is saved as it passed, whether it was waited for or skipped. A real wait
        // that Ctrl-C has cut short is left out.
        case .wait: !canSkipTime && !Task.isCancelled
        case .state, .timeline, .jump, .autowait, .source, .save, .help, .clear, .quit: false
        }
    }

    private func makeDraft(of transcript: Transcript) throws -> SavedScript.Draft {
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
        let names = options.appOptions.filter(\.isNeededByScripts).map(\.name).joined(
            separator: ", ")
        return try SavedScript.Draft(
            program: app.name,
            comment: "Saved at the prompt of \(app.name)."
                + (names.isEmpty ? "" : " Run it with the same \(names)."),
            // A person need not wait for an answer, so the script must not do that by itself.
            opening: (doesTimeMatter ? ["autowait off"] : []) + (run.backend?.prelude ?? [])
                + run.prelude,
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

    // MARK: Stand-ins for secrets

    /// Finds a stand-in for each secret, if the script goes the same way with that.
    private func findStandIns(_ standIns: inout [Secret: String], for draft: SavedScript.Draft)
        async throws
    {
        var seen = Set(standIns.keys)
        let secrets = draft.entries.flatMap(\.invocation.secrets).filter {
            seen.insert($0).inserted
        }
        if secrets.isEmpty { return }
        // A secret that has no stand-in is tried as it is.
        func outcome(_ standIns: [Secret: String]) async throws -> [String] {
            let texts = standIns.merging(secrets.map { ($0, $0.reveal()) }) { standIn, _ in standIn
            }
            return try await tryOut(SavedScript(draft, standIns: texts).lines)
        }
        let real = try await outcome(standIns)
        let madeUp = secrets.enumerated().map { ($1, "secret-\($0 + 1)") }
        if try await outcome(standIns.merging(madeUp) { $1 }) == real {
            return standIns.merge(madeUp) { $1 }
        }
        // Some secret matters, such as a right code that was typed with a space in it.
        for (secret, text) in madeUp {
            for candidate in [text] + publishedSecrets.map({ $0.reveal() })
            where standIns[secret] == nil {
                if try await outcome(standIns.merging([secret: candidate]) { $1 }) == real {
                    standIns[secret] = candidate
                }
            }
        }
    }

    /// Runs lines in a fresh app, and returns the fields and any error after each.
    private func tryOut(_ lines: [String]) async throws -> [String] {
        let nowhere = try File(writing: "/dev/null")
        let trial = try Interpreter(
            app, for: .inspection,
            printer: Printer(program: app.name, output: nowhere, errors: nowhere))
        trial.printer.isQuiet = true
        trial.start()
        var outcome: [String] = []
        for line in lines where !Task.isCancelled {
            guard let parsed = trial.grammar.parse(InputLine(line)) else { continue }
            do { try await trial.perform(parsed.invocation.get()) } catch {
                outcome.append("\(error)")
            }
            await trial.awaitAnswers()
            outcome.append(fields.json(of: trial.state).line)
        }
        await trial.finish()
        // Ctrl-C is read on the main queue.
        await letMainQueueRun(rounds: 1)
        return outcome
    }
}
