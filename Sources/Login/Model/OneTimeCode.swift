import Redux
import ReduxSupport

enum OneTimeCode {
    /// The code that was meant, however it was shown, typed or pasted.
    static func clean(_ typed: Secret) -> Secret {
        var scalars = Array(typed.reveal().unicodeScalars)
            .filter { !$0.properties.isWhitespace && !$0.isInvisible }
            .map { asciiDigit(for: $0) ?? $0 }
        // A hyphen is dropped only from the form `012-345`, since a recovery code's are part of it.
        if scalars.count == 7, scalars[3].properties.isDash,
            scalars.count(where: { $0 >= "0" && $0 <= "9" }) == 6
        {
            scalars.remove(at: 3)
        }
        return Secret(String(String.UnicodeScalarView(scalars)))
    }

    private static func asciiDigit(for scalar: Unicode.Scalar) -> Unicode.Scalar? {
        guard scalar.properties.generalCategory == .decimalNumber else { return nil }
        return scalar.properties.numericValue.map { Unicode.Scalar(UInt8(ascii: "0") + UInt8($0)) }
    }
}
