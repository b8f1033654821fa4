import Redux

/// An action as a recording holds it. The names are a stored format, so each app writes them out.
package protocol RecordableAction: Sendable {
    var name: String { get }
    /// What the reducer needs besides the name.
    var payload: Payload { get }
    /// `nil` if no action has this name.
    init?(name: String, payload: Payload) throws(Failure)
}

/// Named texts. A ``Secret`` goes in as its mask, and comes out as a stand-in that is empty or not.
package struct Payload: ExpressibleByDictionaryLiteral, Sendable {
    private(set) var entries: [(name: String, text: String)]

    /// Entries that are `nil` are left out.
    package init(dictionaryLiteral elements: (String, (any CustomStringConvertible)?)...) {
        entries = elements.compactMap { name, value in value.map { (name, $0.description) } }
    }

    init(_ texts: [String: String]) {
        entries = texts.map { ($0.key, $0.value) }
    }

    package static func + (left: Payload, right: Payload) -> Payload {
        var sum = left
        sum.entries += right.entries
        return sum
    }

    /// ` name=value` for each entry.
    package var spelled: String {
        entries.map { " \($0.name)=\($0.text.asArgument)" }.joined()
    }

    package subscript(name: String) -> String? {
        entries.first { $0.name == name }?.text
    }

    package func text(_ name: String) throws(Failure) -> String {
        try value(name) { $0 }
    }

    package func secret(_ name: String) throws(Failure) -> Secret {
        try Secret(text(name))
    }

    package func value<Value>(_ name: String, _ parse: (String) -> Value?) throws(Failure) -> Value
    {
        guard let value = try optionalValue(name, parse) else {
            throw Failure("damaged: the payload lacks \"\(name)\"")
        }
        return value
    }

    package func optionalValue<Value>(_ name: String, _ parse: (String) -> Value?) throws(Failure)
        -> Value?
    {
        guard let text = self[name] else { return nil }
        guard let value = parse(text) else {
            throw Failure("damaged: the payload's \"\(name)\" is not valid")
        }
        return value
    }
}
