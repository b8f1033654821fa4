import Foundation

extension Date {
    /// Reads a date by the rules for cookies (RFC 6265, section 5.1.1), which also cover the three
    /// forms that other headers have (RFC 9110, section 5.6.7).
    init?(http text: String) {
        let words = text.lowercased().split { !$0.isLetter && !$0.isNumber && $0 != ":" }
        let months = "jan feb mar apr may jun jul aug sep oct nov dec".split(separator: " ")
        let numbers = words.compactMap { Int($0) }
        guard let time = text.firstMatch(of: /([0-9]{1,2}):([0-9]{1,2}):([0-9]{1,2})/),
            let month = words.compactMap({ months.firstIndex(of: $0.prefix(3)) }).first,
            numbers.count >= 2, numbers[0] <= 31, numbers[1] <= 9999
        else { return nil }
        let century = numbers[1] < 70 ? 2000 : numbers[1] < 100 ? 1900 : 0
        let components = DateComponents(
            calendar: Calendar(identifier: .gregorian), timeZone: .gmt, year: century + numbers[1],
            month: month + 1, day: numbers[0], hour: Int(time.1), minute: Int(time.2),
            second: Int(time.3))
        guard components.isValidDate, let date = components.date else { return nil }
        self = date
    }
}

extension Duration {
    /// Creates a duration of at most ten years, so that no response can overflow a clock.
    init(serverSeconds seconds: Double) {
        self = .milliseconds(Int64(Double.minimum(Double.maximum(seconds, 0), 315_360_000) * 1000))
    }

    /// Creates a token's lifetime. Returns `nil`, which means unknown, unless `seconds` is above 0.
    init?(lifetime seconds: Double) {
        guard seconds > 0 else { return nil }
        self.init(serverSeconds: seconds)
    }
}
