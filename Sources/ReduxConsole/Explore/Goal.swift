/// One `--find FIELD=VALUE`.
struct Goal {
    enum Target {
        case field(AnyField, value: String)
        case requests(stub: String, count: Int)
    }

    let target: Target
    /// The line that checks the goal in a script.
    let expectation: String

    init(_ text: String, fields: [AnyField], stubs: [String]) throws(ConsoleError) {
        let parts = text.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
            String.init)
        guard parts.count == 2 else { throw .usage("--find: it needs FIELD=VALUE") }
        let names = fields.map(\.name) + stubs.map { "requests.\($0)" }
        guard let place = names.firstIndex(where: { $0.lowercased() == parts[0].lowercased() })
        else {
            let hint = names.nearest(to: parts[0]).map { "the nearest is `\($0)`" }
            throw .usage(
                "--find: unknown field; \(hint ?? "there are " + names.joined(separator: ", "))")
        }
        do {
            if place < fields.count {
                try fields[place].parameter.check(parts[1])
                target = .field(fields[place], value: parts[1])
            } else {
                let count = Argument.number("n")
                try count.parameters[0].check(parts[1])
                target = try .requests(
                    stub: stubs[place - fields.count], count: count.value(of: [parts[1]]))
            }
        } catch {
            throw .usage("--find: \(error)")
        }
        expectation = Command.line("expect \(names[place])", [parts[1]])
    }

    /// For a goal on a request count: how far the search must tell counts apart.
    var countLimit: (String, Int)? {
        guard case .requests(let stub, let count) = target else { return nil }
        return (stub, count == .max ? count : count + 1)
    }

    func isMet(in state: Box, requestCount: (String) -> Int) -> Bool {
        switch target {
        case .field(let field, let value): field.matches(value, in: state)
        case .requests(let stub, let count): requestCount(stub) == count
        }
    }
}
