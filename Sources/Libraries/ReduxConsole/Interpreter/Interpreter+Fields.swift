/// The commands `expect` and `state`.
extension Interpreter {
    func expect(_ field: Field<State>, toBe expected: String, isNegated: Bool) throws(ConsoleError)
    {
        guard !field.format.parameter.isSecret || history.past == nil else {
            throw ConsoleError("expect \(field.name): the past keeps no secrets; `jump end` first")
        }
        guard let mismatch = try field.mismatch(expected, isNegated: isNegated, in: visibleState)
        else { return }
        let problems = history.past == nil ? run.backend?.problems ?? [] : []
        throw ConsoleError(([mismatch] + problems).joined(separator: "; "), status: .checkFailed)
    }

    func showState() {
        let details =
            history.past == nil ? (run.backend?.details ?? []) + run.fakes.openRequests : []
        guard printer.isJSON else {
            let isTyped = run.isInteractive && printer.places.isEmpty
            let shown = fields.filter { !isTyped || $0.value(in: visibleState) != "" }
            return printer.show(
                app.view(visibleState, printer.theme)
                    + Line.table(shown.rows(of: visibleState) + details))
        }
        var members: [JSONValue.Member] = [("state", fields.json(of: visibleState))]
        if !details.isEmpty {
            members.append(("details", .object(details.map { ($0, .string($1)) })))
        }
        printer.write(json: members)
    }
}
