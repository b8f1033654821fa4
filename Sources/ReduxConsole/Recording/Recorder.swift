import Files
import Redux

/// Writes a recording as the run goes, one whole line at a time, so that a kill loses no step.
struct Recorder {
    private let file: File
    private let columns: [Column]

    init(path: String, app: String, options: [String], columns: [Column], values: [String?])
        throws(FileError)
    {
        file = try File(writing: path)
        self.columns = columns
        if file.isRegular {
            guard try Self.isEmptyOrRecording(File(reading: path)) else {
                throw FileError(
                    .write, path, reason: "it is not empty, and not an earlier recording")
            }
            try file.startAfresh()
        }
        try writeLine(values) { line in
            line.append(raw: #"{"format":"\#(RecordingFormat.marker)","#)
            line.append(raw: #""version":\#(RecordingFormat.version),"app":"#)
            line.append(json: app)
            guard !options.isEmpty else { return }
            line.append(raw: #","options":"#)
            line.append(json: options.joined(separator: " "))
        }
    }

    func record(step: Int, time: Duration, action: Spelling, values: [String?])
        throws
    {
        try action.check()
        try writeLine(values) { line in
            line.append(raw: #"{"step":\#(step),"time":\#(time.decimalSeconds),"action":"#)
            line.append(json: action.row.name)
            let payload = action.payload
            guard !payload.isEmpty else { return }
            line.append(raw: #","payload":"#)
            line.append(
                json: payload.map { Column(name: $0.parameter.name) }, values: payload.map(\.text))
        }
    }

    private func writeLine(_ values: [String?], opening: (inout TextBuffer) -> Void)
        throws(FileError)
    {
        var line = TextBuffer()
        opening(&line)
        line.append(raw: #","state":"#)
        line.append(json: columns, values: values)
        line.append(raw: "}\n")
        try file.write(line.bytes.contents)
    }

    private static func isEmptyOrRecording(_ file: File) -> Bool {
        var reader = LineReader(file)
        do {
            return try reader.next().map(RecordingFormat.isHeader) ?? true
        } catch {
            return false
        }
    }
}
