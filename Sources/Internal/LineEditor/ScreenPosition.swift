import CEditline

/// Where libedit's cursor is after some text, on a screen of a given width. That must be known to
/// erase a line.
struct ScreenPosition {
    let columns: Int
    private(set) var row = 0
    private var column = 0

    init(columns: Int, text: some Sequence<Unicode.Scalar>) {
        self.columns = columns
        for scalar in text {
            add(scalar)
        }
    }

    /// The row of a cursor that follows the text and stands on `next`.
    func cursorRow(on next: Unicode.Scalar?) -> Int {
        next.map { column + Self.width(of: $0) > columns } == true ? row + 1 : row
    }

    static func width(of scalar: Unicode.Scalar) -> Int {
        Int(shim_width(wchar_t(scalar.value)))
    }

    private mutating func add(_ scalar: Unicode.Scalar) {
        let width = Self.width(of: scalar)
        if scalar == "\n" {
            row = row + 1
            column = 0
        } else if scalar == "\t" {
            repeat { advance(1) } while column % 8 != 0
        } else if width < 0 {
            // It is drawn as ^X, \U+XXXX or \U+XXXXX, which can wrap anywhere.
            advance(scalar.value < 0x100 ? 2 : scalar.value > 0xFFFF ? 8 : 7)
        } else {
            if column + width > columns { startRow() }
            advance(width)
        }
    }

    private mutating func startRow() {
        row += 1
        column = 0
    }

    /// A full row counts as wrapped.
    private mutating func advance(_ cells: Int) {
        row += (column + cells) / columns
        column = (column + cells) % columns
    }
}

extension String {
    init(scalars: some Sequence<Unicode.Scalar>) {
        self.init(UnicodeScalarView(scalars))
    }

    /// How many columns the text takes. Outside a UTF-8 locale, each character counts as one.
    package var terminalWidth: Int {
        reduce(0) { width, character in
            width + Swift.max(character.unicodeScalars.map(ScreenPosition.width).max() ?? 1, 1)
        }
    }
}
