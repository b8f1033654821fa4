/// The ways in which an app's fields show a state. An absent field is left out.
extension Array {
    /// The fields as JSON: `{"email":"a@b","isLoading":false}`.
    func json<State>(of state: State) -> JSONValue where Element == Field<State> {
        .object(
            compactMap { field in
                field.value(in: state).map {
                    (field.name, field.format.isFlag ? .literal($0) : .string($0))
                }
            })
    }

    /// Each field's name and value, for the table of the `state` command.
    func rows<State>(of state: State) -> [(String, String)] where Element == Field<State> {
        compactMap { field in field.value(in: state).map { (field.name, $0.asArgument) } }
    }

    /// The line for one step: `loginTapped       status=signingIn`.
    func changeLine<State>(for action: String, from old: State, to new: State) -> String
    where Element == Field<State> {
        var line = action
        line.reserveCapacity(80)
        var gap = Swift.max(16 - action.utf8.count, 0) + 2
        for field in self where field.differs(old, new) {
            line += String(repeating: " ", count: gap)
            line += field.name
            line += "="
            line += (field.value(in: new) ?? "").asArgument
            gap = 1
        }
        return line
    }

    /// What `timeline` shows for each field that differs: `status: signedOut -> signingIn`.
    func differences<State>(from old: State, to new: State) -> [Line]
    where Element == Field<State> {
        compactMap { field in
            let before = field.value(in: old)
            let after = field.value(in: new)
            return before == after
                ? nil : "\(field.name + ":", .dim) \(before.spelled) -> \(after.spelled)"
        }
    }
}
