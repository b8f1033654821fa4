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
        let number = text.utf8.prefix { $0.isDigit || $0 == UInt8(ascii: ".") }
        let unitName = String(decoding: text.utf8.dropFirst(number.count), as: UTF8.self)
            .lowercased()
        let parts = String(decoding: number, as: UTF8.self).split(
            separator: ".", omittingEmptySubsequences: false)
        guard
            let unit = Self.units.first(where: { $0.key == unitName }).map({
                Duration.milliseconds($0.value)
            }),
            parts.count <= 2, parts.last?.isEmpty == false,
            let whole = Int(digits: "0" + parts[0]), whole <= 3_600_000_000
        else { return nil }
        // Twelve places are finer than any clock here, and keep the product in range.
        let places = parts.dropFirst().first?.prefix(12) ?? ""
        let scale = places.reduce(1) { scale, _ in scale * 10 }
        self = unit * whole + unit * (Int(places) ?? 0) / scale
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
        let milliseconds = wholeMilliseconds
        let (whole, fraction) = milliseconds.magnitude.quotientAndRemainder(dividingBy: 1000)
        return "\(milliseconds < 0 ? "-" : "")\(whole).\(String(1000 + fraction).dropFirst())"
    }
}
