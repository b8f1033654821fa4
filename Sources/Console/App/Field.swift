import Redux

/// One named value of a state. An app's list of these serves `state`, `expect`, JSON, change
/// lines, the timeline and recordings.
@MainActor
package final class Field<Subject> {
    package let name: String
    let isFlag: Bool
    /// The values that the field can have, as `expect` reads them.
    let argument: Argument<String>
    /// The value as it is shown, so masked if it is secret; `nil` if the field is absent just now.
    let value: (Subject) -> String?
    /// Compares without spelling the values out, because every step asks.
    let differs: (Subject, Subject) -> Bool
    let secret: ((Subject) -> Secret)?
    private(set) var isQuiet: Bool = false

    @inline(__always)
    private convenience init<Value: Equatable>(
        _ name: String,
        _ argument: Argument<String>,
        isFlag: Bool = false,
        secret: ((Subject) -> Secret)? = nil,
        read: @escaping (Subject) -> Value,
        spell: @escaping (Value) -> String?
    ) {
        self.init(
            name, argument, isFlag: isFlag, secret: secret, value: { spell(read($0)) },
            differs: { read($0) != read($1) })
    }

    private init(
        _ name: String, _ argument: Argument<String>, isFlag: Bool, secret: ((Subject) -> Secret)?,
        value: @escaping (Subject) -> String?, differs: @escaping (Subject, Subject) -> Bool
    ) {
        self.name = name
        self.argument = argument
        self.isFlag = isFlag
        self.secret = secret
        self.value = value
        self.differs = differs
    }

    @inline(__always)
    package static func text(
        _ name: String,
        as argument: Argument<String> = .text("TEXT"),
        _ read: @escaping (Subject) -> String
    ) -> Field {
        Field(name, argument, read: read) { $0 }
    }

    @inline(__always)
    package static func secret(_ name: String, _ read: @escaping (Subject) -> Secret) -> Field {
        Field(name, Argument.secret("TEXT").map { $0.reveal() }, secret: read, read: read) {
            $0.description
        }
    }

    @inline(__always)
    package static func flag(_ name: String, _ read: @escaping (Subject) -> Bool) -> Field {
        Field(name, .choice("VALUE", ["true", "false"]), isFlag: true, read: read) {
            $0.description
        }
    }

    /// One of a type's cases, by its raw value.
    @inline(__always)
    package static func choice<Value: RawRepresentable<String> & CaseIterable & Equatable>(
        _ name: String,
        _ read: @escaping (Subject) -> Value
    ) -> Field {
        Field(name, .choice("VALUE", Value.allCases.map(\.rawValue)), read: read) { $0.rawValue }
    }

    @inline(__always)
    package static func choice(
        _ name: String,
        of choices: [String],
        _ read: @escaping (Subject) -> String?
    ) -> Field {
        Field(name, .choice("VALUE", choices), read: read) { $0 }
    }

    /// A whole number, or the word `fallback` where there is none.
    @inline(__always)
    package static func number(
        _ name: String,
        or fallback: String? = nil,
        _ read: @escaping (Subject) -> Int?
    ) -> Field {
        let spell = { (number: Int?) in number.map(String.init) ?? fallback ?? "" }
        return Field(name, Argument.number("N", or: fallback).map(spell), read: read, spell: spell)
    }

    /// Leaves this field out of change lines, because something else there says the same.
    package func quiet() -> Field {
        isQuiet = true
        return self
    }

    var column: Column { Column(name: name, isFlag: isFlag) }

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
}
