import ReduxSupport

/// One `--find FIELD=VALUE`.
struct Goal<State> {
    enum Target {
        case field(Field<State>, value: String)
        case requests(fake: String, count: Int)
    }

    let target: Target
    /// The line that checks the goal in a script.
    let expectation: String

    init(_ text: String, fields: [Field<State>], fakes: [String]) throws(ConsoleError) {
        let parts = text.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
            String.init)
        guard parts.count == 2 else { throw .usage("--find: it needs FIELD=VALUE") }
        let names = fields.map(\.name) + fakes.map { "requests.\($0)" }
        let place = try names.indexOfField(parts[0], for: "--find")
        do {
            if place < fields.count {
                try fields[place].format.parameter.check(parts[1])
                target = .field(fields[place], value: parts[1])
            } else {
                let count = Argument.number("n")
                try count.parameters[0].check(parts[1])
                target = try .requests(
                    fake: fakes[place - fields.count], count: count.value(of: [parts[1]]))
            }
        } catch {
            throw .usage("--find: \(error)")
        }
        expectation = Command.line("expect \(names[place])", [parts[1]])
    }

    /// What must tell two situations apart besides their states: a count of requests, until that has
    /// passed the goal.
    @MainActor
    func progress(fakes: [FakeEndpoint]) -> Int? {
        guard case .requests(let name, let count) = target else { return nil }
        return fakes.first { $0.name == name && $0.requestCount <= count }?.requestCount
    }

    @MainActor
    func isMet(in state: State, fakes: [FakeEndpoint]) -> Bool {
        switch target {
        case .field(let field, let value): field.matches(value, in: state)
        case .requests(_, let count): progress(fakes: fakes) == count
        }
    }
}

extension [String] {
    /// Finds the field that an option names, in any case.
    func indexOfField(_ typed: String, for option: String) throws(ConsoleError) -> Int {
        if let index = firstIndex(where: { $0.lowercased() == typed.lowercased() }) { return index }
        let hint = nearest(to: typed).map { "the nearest is `\($0)`" }
        throw .usage("\(option): unknown field; \(hint ?? "there are " + joined(separator: ", "))")
    }
}
