import Foundation

enum Key: Equatable {
    case character(Unicode.Scalar)
    /// A whole escape sequence, less its Esc: `[A` for Up, `b` for Alt-B.
    case sequence(String)
    /// Bytes that are not UTF-8.
    case invalid
    case interrupt
    case hangUp

    /// Whether it adds to the text, instead of editing it.
    var isText: Bool {
        switch self {
        case .character(let scalar): scalar == "\t" || scalar >= " " && scalar != "\u{7F}"
        case .invalid: true
        case .sequence, .interrupt, .hangUp: false
        }
    }

    static let interruptByte: UInt8 = 0x03
    static let suspendByte: UInt8 = 0x1A
}

/// Turns the terminal's bytes into keys.
///
/// Ctrl-C and Ctrl-Z arrive as bytes, not signals, so they keep their place among typed-ahead keys.
@MainActor
final class Keyboard {
    private let terminal: Terminal
    private var unread: UInt8?
    private var followsCarriageReturn = false

    init(terminal: Terminal) {
        self.terminal = terminal
    }

    func nextKey() -> Key {
        while let byte = nextByte() {
            // A pasted CRLF is one Enter. Two would submit an empty password.
            let isRestOfLineEnd = followsCarriageReturn && byte == 0x0A
            followsCarriageReturn = byte == 0x0D
            switch byte {
            case _ where isRestOfLineEnd: continue
            case Key.interruptByte: return .interrupt
            case Key.suspendByte: terminal.handle(signal: SIGTSTP)
            case 0x1B where terminal.hasInput(withinMilliseconds: 50): return escapeSequence()
            case ..<0x80: return .character(Unicode.Scalar(byte))
            default: return character(startingWith: byte)
            }
        }
        return .hangUp
    }

    private func nextByte() -> UInt8? {
        unread.take() ?? terminal.nextByte()
    }

    private func nextByte(in range: ClosedRange<UInt8>) -> UInt8? {
        let byte = nextByte()
        if let byte, range.contains(byte) { return byte }
        unread = byte
        return nil
    }

    private func character(startingWith lead: UInt8) -> Key {
        var bytes = [lead]
        while bytes.count < min((~lead).leadingZeroBitCount, 4),
            let next = nextByte(in: 0x80...0xBF)
        {
            bytes.append(next)
        }
        return String(validating: bytes, as: UTF8.self)?.unicodeScalars.first.map(Key.character)
            ?? .invalid
    }

    private func escapeSequence() -> Key {
        guard let first = nextByte(in: 0x20...0x7F) else { return .sequence("") }
        var bytes = [first]
        if first == UInt8(ascii: "[") || first == UInt8(ascii: "O") {
            while let parameter = nextByte(in: 0x20...0x3F) { bytes.append(parameter) }
            if let final = nextByte(in: 0x40...0x7E) { bytes.append(final) }
        }
        return .sequence(String(decoding: bytes, as: UTF8.self))
    }
}
