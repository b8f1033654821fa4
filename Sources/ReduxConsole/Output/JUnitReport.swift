import Files
import Redux

/// The file of `--junit`: one test case a script.
struct JUnitReport {
    private let file: File
    private let suite: String
    private var cases: [(status: ExitStatus, time: Duration, xml: String)] = []

    /// Empties the file at once, so that a run that is cut short leaves no earlier run's pass.
    init(path: String, suite: String) throws(FileError) {
        file = try File(writing: path, isPrivate: false)
        self.suite = suite
        guard file.isRegular else { return }
        let start = try String(decoding: File(reading: path).read(upTo: 1024), as: UTF8.self)
        guard start.isEmpty || start.contains("<testsuite") else {
            throw FileError(.write, path, reason: "it is not empty, and not an earlier report")
        }
        try file.startAfresh(isPrivate: false)
    }

    mutating func add(script: String, status: ExitStatus, time: Duration, errors: [String]) {
        let opening =
            #"  <testcase classname="\#(suite.asXML)" name="\#(script.asXML)" time="\#(time.decimalSeconds)""#
        let element = status == .checkFailed ? "failure" : "error"
        let problem =
            #"<\#(element) message="\#((errors.first ?? "").asXML)">"#
            + errors.map(\.asXML).joined(separator: "\n") + "</\(element)>"
        cases.append(
            (
                status, time,
                opening + (status == .success ? "/>" : ">\n    \(problem)\n  </testcase>")
            ))
    }

    func write() throws(FileError) {
        let (failures, errors) = (
            cases.count { $0.status == .checkFailed }, cases.count { $0.status > .checkFailed }
        )
        let time = cases.map(\.time).reduce(.zero, +).decimalSeconds
        let lines =
            [
                #"<?xml version="1.0" encoding="UTF-8"?>"#,
                #"<testsuite name="\#(suite.asXML)" tests="\#(cases.count)" failures="\#(failures)" "#
                    + #"errors="\#(errors)" skipped="0" time="\#(time)">"#,
            ] + cases.map(\.xml) + ["</testsuite>\n"]
        try file.write(Array(lines.joined(separator: "\n").utf8))
    }
}

extension String {
    /// By scalars, since a combining mark would hide a `<` from a search by characters.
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
