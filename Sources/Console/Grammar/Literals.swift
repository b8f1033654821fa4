import Redux

extension Int {
    /// Reads ASCII digits alone, with no sign.
    package init?(digits: some StringProtocol) {
        guard digits.utf8.allSatisfy(\.isDigit) else { return nil }
        self.init(digits)
    }
}

extension UInt8 {
    fileprivate var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
}

extension Duration {
    private static let units: KeyValuePairs<String, Int> = [
        "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1,
    ]

    /// Reads a number and a unit, exactly: `0.1s` three times is `0.3s`.
    package init?(script text: String) {
        let number = text.prefix { $0.isNumber || $0 == "." }
        let unitName = text.dropFirst(number.count).lowercased()
        let parts = number.split(separator: ".", omittingEmptySubsequences: false)
        // Twelve places are finer than any clock here, and keep the product in range.
        let places = parts.dropFirst().first?.prefix(12) ?? ""
        guard let milliseconds = Self.units.first(where: { $0.key == unitName })?.value,
            parts.count <= 2, parts.last?.isEmpty == false,
            let whole = Int(digits: "0" + parts[0]), whole <= 3_600_000_000,
            let fraction = Int(digits: "0" + places)
        else { return nil }
        let unit = Duration.milliseconds(milliseconds)
        self = unit * whole + unit * fraction / places.reduce(1) { scale, _ in scale * 10 }
        guard self <= .seconds(1000 * 3600) else { return nil }
    }

    /// In whole milliseconds, in the largest unit that fits: `15s`, `54m`, `1500ms`.
    package var script: String {
        let milliseconds = Int(wholeMilliseconds)
        let unit = Self.units.first { milliseconds >= $0.value && milliseconds % $0.value == 0 }
        return "\(milliseconds / (unit?.value ?? 1))\(unit?.key ?? "ms")"
    }

    /// Seconds with three places: `0.300`.
    var decimalSeconds: String {
        let (whole, fraction) = wholeMilliseconds.quotientAndRemainder(dividingBy: 1000)
        return "\(whole).\(String(1000 + fraction).dropFirst())"
    }
}
