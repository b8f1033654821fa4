/// Prints steps and states, given the values of an app's fields.
@MainActor
struct StatePrinter {
    let printer: Printer
    let columns: [Column]

    /// `{"step":1,"action":"emailChanged","state":{…}}`
    func printStep(_ number: Int, action: String, values: [String?]) {
        printer.write { buffer in
            buffer.append(raw: "{\"step\":\(number),\"action\":")
            buffer.append(json: action)
            appendState(values, to: &buffer, after: ",")
        }
    }

    func printState(_ values: [String?], view: @autoclosure () -> [Line]) {
        guard !printer.isJSON else {
            return printer.write { buffer in
                appendState(values, to: &buffer, after: "{")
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
        buffer.append(raw: "}\n")
    }
}

extension String? {
    /// A field's value in a message.
    var spelled: String { self?.asArgument ?? "(absent)" }
}
