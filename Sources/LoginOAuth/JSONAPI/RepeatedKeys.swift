extension APIDescription {
    /// An object or an array that the scan is inside.
    private struct Container {
        var keys: Set<String> = []
        var currentKey: String?
        var index = 0
    }

    /// Throws if an object has a key twice. The parser keeps only one, so this scans the text,
    /// which must be valid JSON.
    static func refuseRepeatedKeys(in text: String) throws(ValidationError) {
        let token = /("(?:[^"\\]|\\.)*+")(\s*+:)?|[\[\]{},]/.matchingSemantics(.unicodeScalar)
        var outer: [Container] = []
        var current = Container()
        for match in text.matches(of: token) {
            switch match.0 {
            case "{", "[":
                outer.append(current)
                current = Container()
            case "}", "]":
                current = outer.popLast() ?? Container()
            case ",":
                current.index += 1
            default:
                guard case (_, let literal?, _?) = match.output,
                    let key = try? JSON(parsing: String(literal)).text
                else { continue }
                current.currentKey = key
                if current.keys.insert(key).inserted { continue }
                let path = (outer + [current]).dropFirst().map { $0.currentKey ?? "\($0.index)" }
                let pointer = path.map(DescriptionNode.pointerStep).joined()
                throw ValidationError("\(pointer): this key is given twice; give it once")
            }
        }
    }
}
