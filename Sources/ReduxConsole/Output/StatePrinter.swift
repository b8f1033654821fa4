/// Prints steps and states, given the values of an app's fields.
@MainActor
struct StatePrinter {
    private static let actionWidth = 16

    let printer: Printer
    let columns: [Column]

    /// `loginTapped       status=signingIn`
    func printChanges(action: String, of fields: [AnyField], from old: Box, to new: Box) {
        printer.write { buffer in
            buffer.append(tint: printer.theme.hasColor ? .dim : nil) { buffer in
                var gap = max(Self.actionWidth - action.utf8.count, 0) + 2
                buffer.append(raw: action)
                for field in fields where field.differs(old, new) {
                    buffer.bytes.append(UInt8(ascii: " "), times: gap)
                    buffer.append(raw: field.name)
                    buffer.append("=")
                    buffer.append(value: field.value(in: new) ?? "")
                    gap = 1
                }
            }
            buffer.append("\n")
        }
    }

    /// `{"step":1,"action":"emailChanged","state":{…}}`
    func printStep(_ number: Int, action: String, values: [String?]) {
        printer.write { buffer in
            buffer.append(raw: "{\"step\":\(number),\"action\":")
            buffer.append(json: action)
            buffer.append(raw: ",\"state\":")
            buffer.append(json: columns, values: values)
            buffer.append(raw: "}\n")
        }
    }

    func printState(
        _ values: [String?], details: [(name: String, value: String)],
        view: @autoclosure () -> [Line]
    ) {
        guard !printer.isJSON else {
            return printer.write { buffer in
                buffer.append(raw: "{\"state\":")
                buffer.append(json: columns, values: values)
                if !details.isEmpty {
                    buffer.append(raw: ",\"details\":")
                    buffer.append(
                        json: details.map { Column(name: $0.name) }, values: details.map(\.value))
                }
                buffer.append(raw: "}\n")
            }
        }
        let rows = zip(columns, values).compactMap { column, value in
            value.map { (column.name, $0.asArgument) }
        }
        printer.show(view() + Line.table(rows + details))
    }

    /// `status: signedOut -> signingIn`, for each field that differs.
    func changes(from old: [String?], to new: [String?]) -> [Line] {
        columns.indices.filter { old[$0] != new[$0] }.map { index in
            "\(columns[index].name + ":", .dim) \(old[index].spelled) -> \(new[index].spelled)"
        }
    }
}

extension String? {
    /// A field's value in a message.
    var spelled: String { self?.asArgument ?? "(absent)" }
}
