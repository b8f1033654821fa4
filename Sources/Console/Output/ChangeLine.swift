/// Writes an action and the fields that it changed: `loginTapped       status=signingIn`.
@MainActor
struct ChangeLine<State> {
    /// Appends the fields that differ between two states, the first of them after a gap.
    private typealias Writer = (inout TextBuffer, _ gap: inout Int, State, State) -> Void

    private static var actionWidth: Int { 16 }

    private let appendChanges: Writer

    init(fields: [Field<State>]) {
        // Composed once. A loop would retain and release every field at every step.
        var writer: Writer = { _, _, _, _ in }
        for field in fields where !field.isQuiet {
            writer = { [appendEarlier = writer, differs = field.differs] buffer, gap, old, new in
                appendEarlier(&buffer, &gap, old, new)
                guard differs(old, new) else { return }
                buffer.bytes.append(UInt8(ascii: " "), times: gap)
                buffer.append(raw: field.name)
                buffer.append("=")
                buffer.append(value: field.value(new) ?? "")
                gap = 1
            }
        }
        appendChanges = writer
    }

    func print(action: String, from old: State, to new: State, on printer: Printer) {
        printer.write { buffer in
            buffer.append(tint: printer.theme.hasColor ? .dim : nil) { buffer in
                var gap = max(Self.actionWidth - action.utf8.count, 0) + 2
                buffer.append(raw: action)
                appendChanges(&buffer, &gap, old, new)
            }
            buffer.append("\n")
        }
    }
}
