import Foundation

extension Date {
    /// Reads the three forms of RFC 9110, section 5.6.7.
    init?(http text: String) {
        let words = text.split(separator: " ")
        let formatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.timeZone = .gmt
        formatter.dateFormat =
            switch words.count {
            case 4: "EEEE, dd-MMM-yy HH:mm:ss zzz"
            case 5: "EEE MMM d HH:mm:ss yyyy"
            default: "EEE, dd MMM yyyy HH:mm:ss zzz"
            }
        // A year of two digits is at most fifty years ahead.
        formatter.twoDigitStartDate = Date(timeIntervalSinceNow: -50 * 365.25 * 86400)
        guard let date = formatter.date(from: words.joined(separator: " ")) else { return nil }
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
