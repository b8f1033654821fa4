import Redux
import ReduxTesting

extension ConsoleApp {
    /// Includes another app as a part of this one, as `scoped` does for a feature.
    ///
    /// This app gains the part's commands, fields, options, rules and stubs, under their usual
    /// names. The part's feature runs before this app's own, so the launch closure does not add it.
    ///
    /// - Parameters:
    ///   - part: The app to include.
    ///   - state: Where this app keeps the part's state.
    ///   - action: What an action of this app means to the part, or `nil` if nothing.
    ///   - embed: This app's action for one of the part's.
    public mutating func include<PartState, PartAction>(
        _ part: ConsoleApp<PartState, PartAction>,
        state: any WritableKeyPath<State, PartState> & Sendable,
        action: @escaping @Sendable (Action) -> PartAction?,
        embed: @escaping @Sendable (PartAction) -> Action
    ) {
        let inclusion = Inclusion(state: state, action: action, embed: embed)
        inclusions.append { try inclusion.add(part.validated(), to: &$0) }
    }
}

/// Where an included app is in the app that includes it.
@MainActor
private struct Inclusion<
    State: Equatable, Action: Equatable & Sendable, PartState: Equatable,
    PartAction: Equatable & Sendable
> {
    typealias Part = ConsoleApp<PartState, PartAction>

    let state: any WritableKeyPath<State, PartState> & Sendable
    let action: @Sendable (Action) -> PartAction?
    let embed: @Sendable (PartAction) -> Action

    func add(_ part: Part, to app: inout ConsoleApp<State, Action>) {
        addTable(of: part, to: &app)
        addView(of: part, to: &app)
        app.makeFeature = { [makeOwn = app.makeFeature] run in
            try launch(part, in: run, before: makeOwn)
        }
        guard part.search != nil, app.search == nil else { return }
        app.search = { _ in
            throw ConsoleError.mistake(
                "\(part.name) includes the login, so only it can be explored")
        }
    }

    private func addTable(of part: Part, to app: inout ConsoleApp<State, Action>) {
        app.actions = part.actions.map(lift) + app.actions
        // The part's own fields replace those that reflection found inside its state.
        let ownFields = app.fields.filter {
            !$0.format.enclosingTypes.contains { $0 == PartState.self }
        }
        app.fields = part.fields.map { $0.reading { $0[keyPath: state] } } + ownFields
        app.rules = part.rules.map { $0.reading { $0[keyPath: state] } } + app.rules
        app.options = part.options + app.options
        app.checkOptions = { [own = app.checkOptions] scriptCount in
            try part.checkOptions(scriptCount)
            try own(scriptCount)
        }
    }

    private func addView(of part: Part, to app: inout ConsoleApp<State, Action>) {
        let own = app
        app.ownPrompt =
            own.ownPrompt ?? part.ownPrompt.map { prompt in { prompt($0[keyPath: state]) } }
        app.view = { part.view($0[keyPath: state], $1) + own.view($0, $1) }
        app.announcement = { whole, old, new, theme in
            let lines = action(whole).map {
                part.announcement($0, old[keyPath: state], new[keyPath: state], theme)
            }
            return (lines ?? []) + own.announcement(whole, old, new, theme)
        }
        app.hint = { own.hint($0) ?? part.hint($0[keyPath: state]) }
        app.interruption = own.interruption ?? part.interruption.map(embed)
        app.redact = { whole in
            part.redact(&whole[keyPath: state])
            own.redact(&whole)
        }
    }

    private func launch(
        _ part: Part, in run: Run<State, Action>,
        before makeOwn: (Run<State, Action>) throws -> Feature<State, Action>
    ) throws -> Feature<State, Action> {
        let partRun = Run<PartState, PartAction>(
            for: run.purpose, printer: run.printer, clock: run.clock,
            initialState: run.initialState[keyPath: state])
        defer { partRun.end() }
        partRun.send = { [weak run] in try run?.dispatch(embed($0)) }
        let feature = try partRun.launch(part).scoped(state: state, action: action, embed: embed)
        run.clock = partRun.clock
        run.initialState[keyPath: state] = partRun.initialState
        run.greeting = partRun.greeting ?? run.greeting
        run.backend = partRun.backend ?? run.backend
        run.stubs += partRun.stubs

        // The app's own closure may assign these, so the part's are added after it has run.
        let own = try makeOwn(run)
        run.commands = partRun.commands + run.commands
        run.prelude = partRun.prelude + run.prelude
        return .combine(feature, own)
    }

    private func lift(_ row: Row<PartState, PartAction>) -> Row<State, Action> {
        let typing = row.typing.map { typing in
            Row<State, Action>.Typing(
                word: typing.word, summary: typing.summary, samples: typing.samples,
                lacksSamples: typing.lacksSamples,
                undo: typing.undo.map { undo in { embed(undo($0[keyPath: state])) } },
                refusal: typing.refusal.map { refusal in { try refusal($0[keyPath: state], $1) } },
                explanation: typing.explanation)
        }
        return Row(
            format: row.format, decode: { row.decode($0).map(embed) },
            encode: { whole, value in
                // An action that merely means something to the part has a row of its own.
                guard let inner = action(whole), embed(inner) == whole else { return nil }
                return row.encode(inner, value)
            }, typing: typing)
    }
}
