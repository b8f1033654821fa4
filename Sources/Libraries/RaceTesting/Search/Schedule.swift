/// A run's choices as text. `SITE-3.1-7.2` takes option 1 at choice 3, option 2 at choice 7, and
/// the first option at every other. SITE is a hash of the file and line that called `findRace`.
/// A last part such as `-t3` says that the story marks choice 3 as the turning point.
struct Schedule {
    static let variable = "RACE_SCHEDULE"

    let site: String
    private(set) var choices: [Int: Int] = [:]

    /// The last choice at which holding the chosen task back avoids the failure.
    private(set) var turningPoint: Int?

    init(site: String, choices: [ScenarioResult.RecordedChoice], turningPoint: Int? = nil) {
        self.site = site
        self.turningPoint = turningPoint
        for (position, choice) in choices.enumerated() where choice.index > 0 {
            self.choices[position] = choice.index
        }
    }

    /// Parses a schedule. Quotes and white space are ignored, since the text is usually pasted.
    init?(_ text: String) {
        var parts = text.filter { !$0.isWhitespace && $0 != "\"" }.split(
            separator: "-", omittingEmptySubsequences: false)
        guard let site = parts.first, site.count == 6, site.allSatisfy(\.isHexDigit) else {
            return nil
        }
        self.site = String(site)
        if let last = parts.last, last.first == "t", let position = Int(last.dropFirst()) {
            turningPoint = position
            parts.removeLast()
        }
        for part in parts.dropFirst() {
            let numbers = part.split(separator: ".", omittingEmptySubsequences: false).map {
                Int($0)
            }
            guard numbers.count == 2, let position = numbers[0], let index = numbers[1] else {
                return nil
            }
            choices[position] = index
        }
    }

    var text: String {
        site + choices.sorted { $0.key < $1.key }.map { "-\($0.key).\($0.value)" }.joined()
            + (turningPoint.map { "-t\($0)" } ?? "")
    }

    /// Returns six digits of an FNV-1a hash, because the standard library's hash differs between
    /// processes.
    static func site(of location: String) -> String {
        let hash = location.utf8.reduce(2_166_136_261 as UInt32) { ($0 ^ UInt32($1)) &* 16_777_619 }
        return String(String(hash & 0xFF_FFFF | 0x100_0000, radix: 16).dropFirst())
    }

    static func advice(replaying text: String) -> String {
        "To replay it, pass `replaying: \"\(text)\"`, or set \(variable)=\(text)"
    }
}
