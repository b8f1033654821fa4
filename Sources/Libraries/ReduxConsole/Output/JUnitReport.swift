import Files
import LineEditor
import ReduxSupport

/// The file of `--junit`, which has one test case a script.
///
/// The file is a whole report at every moment, so a run that is cut short leaves one that says so.
struct JUnitReport {
    private struct TestCase {
        let status: ExitStatus
        let time: Duration
        let xml: String
    }

    private let file: File
    private let suite: String
    private var cases: [TestCase] = []

    /// Opens the file, which must be new, empty or an earlier report.
    init(path: String, suite: String) throws(FileError) {
        file = try File(writing: path, isPrivate: false)
        self.suite = suite
        guard file.isRegular, !Self.isReport(path) else { return }
        guard try File(reading: path).read(upTo: 1).isEmpty else {
            throw FileError(.write, path, reason: "it is not empty, and not an earlier report")
        }
    }

    /// Replaces an earlier report by one of `error`, so that a run that never starts leaves no pass.
    static func replaceEarlierReport(at path: String, suite: String, by error: ConsoleError) {
        guard isReport(path), var report = try? JUnitReport(path: path, suite: suite) else {
            return
        }
        report.add(
            script: "options", status: error.status, time: .zero, errors: [error.description])
        try? report.write()
    }

    /// Writes the report as it should stand if the program ends during `script`.
    func willRun(_ script: String) throws(FileError) {
        // What goes to a pipe cannot be taken back.
        guard file.isRegular else { return }
        // Each write is of the whole report, so a long run writes ever less often.
        guard cases.count < 64 || cases.count.nonzeroBitCount == 1 else { return }
        var report = self
        report.add(
            script: script, status: .badInput, time: .zero,
            errors: ["the program was ended during this script, or a later one"])
        try report.write()
    }

    mutating func add(script: String, status: ExitStatus, time: Duration, errors: [String]) {
        var xml =
            #"  <testcase classname="\#(suite.asXML)" name="\#(script.asXML)" time="\#(time.decimalSeconds)""#
        if status == .success {
            xml += "/>"
        } else {
            let element = status == .checkFailed ? "failure" : "error"
            let text = errors.map(\.asXML).joined(separator: "\n")
            xml += ">\n    <\(element) message=\"\((errors.first ?? "").asXML)\">"
            xml += "\(text)</\(element)>\n  </testcase>"
        }
        cases.append(TestCase(status: status, time: time, xml: xml))
    }

    func write() throws(FileError) {
        let failures = cases.count { $0.status == .checkFailed }
        let errors = cases.count { $0.status > .checkFailed }
        let time = cases.map(\.time).reduce(.zero, +).decimalSeconds
        let opening = [
            #"<?xml version="1.0" encoding="UTF-8"?>"#,
            #"<testsuite name="\#(suite.asXML)" tests="\#(cases.count)" failures="\#(failures)" "#
                + #"errors="\#(errors)" skipped="0" time="\#(time)">"#,
        ]
        let text = (opening + cases.map(\.xml) + ["</testsuite>\n"]).joined(separator: "\n")
        guard file.isRegular else { return try file.write(Array(text.utf8)) }
        Signals.beginVitalWork()
        defer { Signals.endVitalWork() }
        try file.startAfresh(isPrivate: false)
        try file.write(Array(text.utf8))
    }

    /// Whether the file starts just as ``write()`` starts one. Other tools' XML does not.
    private static func isReport(_ path: String) -> Bool {
        // Opening a named pipe would wait for a writer.
        guard (try? Path(path))?.isRegularFile == true,
            let start = try? File(reading: path).read(upTo: 1024)
        else { return false }
        let opening =
            #/<\?xml [^>]*>\s*<testsuite name="[^"]*" tests="\d+" failures="\d+" errors="\d+" skipped="0" time="[\d.]+">/#
        return String(decoding: start, as: UTF8.self).starts(with: opening)
    }
}

extension String {
    /// It goes by scalars, since a combining mark would hide a `<` from a search by characters.
    fileprivate var asXML: String {
        escaped.unicodeScalars.map { scalar in
            switch scalar {
            case "&": "&amp;"
            case "<": "&lt;"
            case ">": "&gt;"
            case "\"": "&quot;"
            case "\u{FFFE}", "\u{FFFF}": "\u{FFFD}"
            default: String(scalar)
            }
        }.joined()
    }
}
