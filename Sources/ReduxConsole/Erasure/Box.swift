/// An app's state or action, for the part of the console that does not know their types.
///
/// Generic code is several times slower outside the module that knows its types. So the console's
/// core is not generic, and the few closures that open a box on every line are inlinable.
class Box {
    final class Holding<Value>: Box {
        let value: Value

        init(_ value: Value) {
            self.value = value
        }
    }

    init() {}

    static func of<Value>(_ value: Value) -> Box {
        Holding(value)
    }

    /// Every box of one app holds its `State` or its `Action`, and the caller knows which.
    final func open<Value>(as _: Value.Type = Value.self) -> Value {
        unsafeDowncast(self, to: Holding<Value>.self).value
    }
}
