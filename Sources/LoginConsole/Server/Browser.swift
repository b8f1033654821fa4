import Foundation
import ReduxConsole

extension Run {
    /// Hands the URL to `$BROWSER` or, at the prompt, to the system's opener. The URL is one that
    /// discovery has accepted, so it is a web URL. It is printed in any case.
    func openInBrowser(_ url: URL) {
        #if canImport(Darwin)
            let opener: Substring = "open"
        #else
            let opener: Substring = "xdg-open"
        #endif
        let chosen = ProcessInfo.processInfo.environment["BROWSER", default: ""].split(
            separator: ":")
        let entries = chosen.isEmpty && isInteractive ? [opener] : chosen
        start(firstOf: entries.compactMap { commandLine(of: String($0), opening: url) })
    }

    /// Tries each command line in turn, until one succeeds.
    private func start(firstOf commandLines: [[String]]) {
        guard let words = commandLines.first else { return }
        let goOn: @MainActor () -> Void = { [self] in
            if commandLines.count == 1 {
                warn("\(words[0]) did not open the URL; open it yourself")
            }
            start(firstOf: Array(commandLines.dropFirst()))
        }
        // `env` would take such a name for a variable to set.
        guard !words[0].contains("=") else { return goOn() }
        let process = Process()
        process.executableURL = URL(filePath: "/usr/bin/env")
        process.arguments = ["--"] + words
        process.standardInput = FileHandle.nullDevice
        process.standardOutput = FileHandle.nullDevice
        process.standardError = FileHandle.nullDevice
        process.terminationHandler = { process in
            if process.terminationStatus != 0 { DispatchQueue.main.async(execute: goOn) }
        }
        do { try process.run() } catch { goOn() }
    }
}

/// The words of one entry of `$BROWSER`, with the URL in place of `%s` or else at the end. No shell
/// reads the words, so nothing in the URL can become a command.
private func commandLine(of entry: String, opening url: URL) -> [String]? {
    // A program's path may have spaces in it.
    let words =
        FileManager.default.isExecutableFile(atPath: entry)
        ? [entry]
        : entry.matches(of: /"([^"]*)"|'([^']*)'|\S+/).map { String($0.1 ?? $0.2 ?? $0.0) }
    guard let program = words.first else { return nil }
    let arguments = words.dropFirst() + (entry.contains("%s") ? [] : ["%s"])
    return [program] + arguments.map { $0.replacing("%s", with: url.absoluteString) }
}
