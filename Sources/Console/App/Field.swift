import Redux

/// One named value of a state. An app's list of these serves `state`, `expect`, JSON, change
/// lines, the timeline and recordings.
@MainActor
package final class Field<Subject> {
    package let name: String
    let column: Column
    /// The values that the field can have, as `expect` reads them.
    let argument: Argument<String>
    /// The value as it is shown, so masked if it is secret; `nil` if the field is absent just now.
    let value: (Subject) -> String?
    let secret: ((Subject) -> Secret)?

    private init(
        _ column: Column,
        argument: Argument<String>,
        secret: ((Subject) -> Secret)? = nil,
        value: @escaping (Subject) -> String?
    ) {
        name = column.name
        self.column = column
        self.argument = argument
        self.secret = secret
        self.value = value
    }

    package static func text(_ name: String, _ value: @escaping (Subject) -> String) -> Field {
        Field(Column(name: name), argument: .text("TEXT"), value: value)
    }

    package static func secret(_ name: String, _ secret: @escaping (Subject) -> Secret) -> Field {
        let argument = Argument.secret("TEXT").map { $0.reveal() }
        return Field(Column(name: name), argument: argument, secret: secret) {
            secret($0).description
        }
    }

    package static func flag(_ name: String, _ value: @escaping (Subject) -> Bool) -> Field {
        Field(Column(name: name, isFlag: true), argument: .choice("VALUE", ["true", "false"])) {
            value($0) ? "true" : "false"
        }
    }

    package static func choice(
        _ name: String,
        of choices: [String],
        _ value: @escaping (Subject) -> String?
    ) -> Field {
        Field(Column(name: name), argument: .choice("VALUE", choices), value: value)
    }

    /// A whole number, or the word `fallback` where there is none.
    package static func number(
        _ name: String,
        or fallback: String? = nil,
        _ value: @escaping (Subject) -> Int?
    ) -> Field {
        let argument = Argument.number("N", or: fallback).map {
            $0.map(String.init) ?? fallback ?? ""
        }
        return Field(Column(name: name), argument: argument) {
            value($0).map(String.init) ?? fallback
        }
    }

    /// This field, left out of change lines because something else there says the same.
    package var quiet: Field {
        var column = column
        column.isQuiet = true
        return Field(column, argument: argument, secret: secret, value: value)
    }

    /// Whether the field has `expected` as its value. A secret is compared byte for byte.
    package func matches(_ expected: String, in subject: Subject) -> Bool {
        secret.map { $0(subject) == Secret(expected) } ?? (value(subject) == expected)
    }

    /// The value that `text` names, spelled as the field spells it.
    package func parse(_ text: String) throws(Failure) -> String {
        try argument.value(of: text)
    }
}

/// How a field is printed.
struct Column {
    let name: String
    /// JSON writes a flag as a boolean, and everything else as a string.
    var isFlag: Bool = false
    var isQuiet: Bool = false
}
