import TestSupport
import Testing

/// A `--junit` report must never show a pass for a run that did not happen.
struct ReportEndToEndTests {
    let folder: Folder

    init() async throws {
        folder = try Folder()
        try folder.write("expect status signedOut", to: "good")
        try await folder.run("loginflow --junit report good")
    }

    @Test(arguments: [
        "--nonsense --junit report", "--junit=report --trace",
        "--junit report --record r good good",
    ])
    func `bad options replace an earlier report`(options: String) async throws {
        #expect(try await folder.run("loginflow \(options)").status == 64)
        #expect(try folder.read("report").contains(#"tests="1" failures="0" errors="1""#))
    }

    @Test(arguments: ["TERM", "KILL"])
    func `a run that is ended reports the scripts so far, and the one that was cut short`(
        signal: String
    ) async throws {
        // Opening the pipe for writing returns once the program has come to that script.
        try await folder.run(
            "mkfifo slow; loginflow --junit report good slow & exec 9> slow; kill -\(signal) $!; wait"
        )
        let report = try folder.read("report")
        #expect(report.contains(#"tests="2" failures="0" errors="1""#))
        #expect(report.contains("ended during this script"))
    }

    @Test(arguments: ["", "--nonsense"])
    func `another tool's XML is never replaced`(option: String) async throws {
        let xml = #"<?xml version="1.0"?><phpunit><testsuite name="unit"/></phpunit>"#
        try folder.write(xml, to: "other.xml")
        #expect(try await folder.run("loginflow --junit other.xml \(option) good").status != 0)
        #expect(try folder.read("other.xml") == xml)
    }
}
