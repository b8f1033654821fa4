/// Prints steps and states, given the values of an app's fields.
@MainActor
struct StatePrinter {
    /// The column at which a change line's fields start.
    private static let actionWidth: Int = 16

    let printer: Printer
    let columns: [Column]

    /// A change line: `loginTapped       status=signingIn`.
    func printStep(_ number: Int, action: String, old: [String?], new: [String?]) {
        let hasColor = printer.theme.hasColor
        printer.write { buffer in
            defer { buffer.append("\n") }
            if printer.isJSON {
                buffer.append(raw: "{\"step\":\(number),\"action\":")
                buffer.append(json: action)
                return appendState(new, to: &buffer, after: ",")
            }
            buffer.append(tint: hasColor ? .dim : nil) { buffer in
                buffer.append(raw: action)
                var gap = max(Self.actionWidth - action.utf8.count, 0) + 2
                for index in columns.indices
                where !columns[index].isQuiet && old[index] != new[index] {
                    guard let value = new[index] else { continue }
                    buffer.bytes.append(contentsOf: repeatElement(UInt8(ascii: " "), count: gap))
                    buffer.append(raw: columns[index].name)
                    buffer.append("=")
                    buffer.append(value: value)
                    gap = 1
                }
            }
        }
    }

    func printState(_ values: [String?], view: @autoclosure () -> [Line]) {
        guard !printer.isJSON else {
            return printer.write { buffer in
                appendState(values, to: &buffer, after: "{")
                buffer.append("\n")
            }
        }
        let rows = zip(columns, values).compactMap { column, value in
            value.map { (column.name, $0.asArgument) }
        }
        printer.show(view() + Line.table(rows))
    }

    /// `status: signedOut -> signingIn`, for each field that differs.
    func changes(from old: [String?], to new: [String?]) -> [Line] {
        columns.indices.filter { old[$0] != new[$0] }.map { index in
            "\(columns[index].name + ":", .dim) \(old[index].spelled) -> \(new[index].spelled)"
        }
    }

    private func appendState(
        _ values: [String?], to buffer: inout TextBuffer, after: Unicode.Scalar
    ) {
        buffer.append(after)
        buffer.append(raw: "\"state\":")
        buffer.append(json: columns, values: values)
        buffer.append("}")
    }
}

extension String? {
    /// A field's value in a message.
    var spelled: String { self?.asArgument ?? "(absent)" }
}
