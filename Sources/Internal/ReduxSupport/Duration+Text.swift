extension Duration {
    /// The units, largest first. A unit is printed by its first name.
    private static let units: [(milliseconds: Int64, names: [String])] = [
        (3_600_000, ["h", "hr", "hrs", "hour", "hours"]),
        (60_000, ["m", "min", "mins", "minute", "minutes"]),
        (1000, ["s", "sec", "secs", "second", "seconds"]),
        (1, ["ms", "msec", "msecs", "millisecond", "milliseconds"]),
    ]

    /// Reads numbers with units, largest first, and exactly: `0.1s` three times is `0.3s`.
    package init?(script text: String) {
        var rest = text.lowercased()[...]
        var units = Self.units[...]
        func take(while belongs: (Character) -> Bool) -> Substring {
            let taken = rest.prefix(while: belongs)
            rest = rest[taken.endIndex...].drop(while: \.isWhitespace)
            return taken
        }
        self = .zero
        repeat {
            let number = take { $0.isNumber || $0 == "." }
            let name = String(take(while: \.isLetter))
            units = units.drop { !$0.names.contains(name) }
            guard let unit = units.popFirst(),
                let part = Duration(number, times: .milliseconds(unit.milliseconds))
            else { return nil }
            self += part
        } while !rest.isEmpty
        guard self <= .seconds(1000 * 3600) else { return nil }
    }

    private init?(_ number: Substring, times unit: Duration) {
        let parts = number.split(separator: ".", omittingEmptySubsequences: false)
        // Twelve places are finer than any clock here, and keep the product in range.
        let places = parts.dropFirst().first?.prefix(12) ?? ""
        guard parts.count <= 2, parts.last?.isEmpty == false,
            let whole = Int64(digits: "0" + parts[0]), whole <= 3_600_000_000,
            let fraction = Int64(digits: "0" + places)
        else { return nil }
        self = unit * whole + unit * fraction / places.reduce(Int64(1)) { scale, _ in scale * 10 }
    }

    /// The duration in whole milliseconds, as a script would spell it: `15s`, `54m`, `1s500ms`.
    package var script: String {
        var rest = wholeMilliseconds
        var text = ""
        for unit in Self.units where rest >= unit.milliseconds {
            text += "\(rest / unit.milliseconds)\(unit.names[0])"
            rest %= unit.milliseconds
        }
        return text.isEmpty ? "0ms" : text
    }

    /// Seconds with three places: `0.300`.
    package var decimalSeconds: String {
        let (whole, fraction) = wholeMilliseconds.quotientAndRemainder(dividingBy: 1000)
        return "\(whole).\(String(1000 + fraction).dropFirst())"
    }
}

extension FixedWidthInteger {
    /// Reads ASCII digits alone, with no sign.
    package init?(digits: some StringProtocol) {
        guard digits.unicodeScalars.allSatisfy({ $0 >= "0" && $0 <= "9" }) else { return nil }
        self.init(digits)
    }
}
