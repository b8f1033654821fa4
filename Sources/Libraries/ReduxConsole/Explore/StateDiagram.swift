/// The changes of one field that a search has met, as a Mermaid state diagram.
final class StateDiagram<State> {
    private struct Transition: Hashable {
        /// It is `nil` for the start.
        let from: String?
        let to: String
    }

    private let field: Field<State>
    /// The transitions in the order in which they were first met.
    private var transitions: [Transition] = []
    private var actions: [Transition: Set<String>] = [:]

    init(of name: String, among fields: [Field<State>]) throws(ConsoleError) {
        field = try fields[fields.map(\.name).indexOfField(name, for: "--diagram")]
    }

    /// Notes a step, or with no `old` state the start.
    func add(from old: State?, to new: State, action: () -> String?) {
        guard old.map({ field.differs($0, new) }) ?? true else { return }
        let transition = Transition(from: old.map(value), to: value(in: new))
        // Two secrets differ, but are shown alike.
        guard transition.from != transition.to else { return }
        if actions[transition] == nil { transitions.append(transition) }
        actions[transition, default: []].formUnion([action()].compactMap(\.self))
    }

    var lines: [String] {
        var places: [String: Int] = [:]
        var declarations: [String] = []
        var identifiers: [String: String] = [:]
        for value in transitions.map(\.to) where places[value] == nil {
            places[value] = places.count + 1
            guard !value.isMermaidIdentifier else { continue }
            identifiers[value] = "_\(places.count)"
            declarations.append("state \"\(value.asMermaidText)\" as _\(places.count)")
        }
        let ordered = transitions.sorted { left, right in
            left.from.flatMap { places[$0] } ?? 0 < right.from.flatMap { places[$0] } ?? 0
        }
        let arrows = ordered.map { transition in
            let from = transition.from.map { identifiers[$0] ?? $0 } ?? "[*]"
            let label = actions[transition, default: []].sorted().map(\.asMermaidText)
            return "\(from) --> \(identifiers[transition.to] ?? transition.to)"
                + (label.isEmpty ? "" : ": " + label.joined(separator: ", "))
        }
        return ["stateDiagram-v2"] + (declarations + arrows).map { "    " + $0 }
    }

    private func value(in state: State) -> String {
        field.value(in: state).spelled
    }
}

extension String {
    fileprivate var isMermaidIdentifier: Bool {
        let keywords = [
            "state", "note", "class", "classdef", "style", "direction", "default", "scale", "click",
            "href", "as", "end", "statediagram",
        ]
        return wholeMatch(of: /[A-Za-z0-9]+/) != nil && !keywords.contains(lowercased())
    }

    /// The text with Mermaid's entity codes for whatever it could read as syntax or markup.
    fileprivate var asMermaidText: String {
        unicodeScalars.map {
            "\"#;:<>&%{}[]*_`\\".unicodeScalars.contains($0) ? "#\($0.value);" : String($0)
        }
        .joined()
    }
}
