import Redux

/// A stub, whatever its types.
@MainActor
package protocol AnyStub: AnyObject {
    var name: String { get }
    var deskID: ObjectIdentifier { get }
    var failures: [NamedFailure] { get }
    var latency: Duration { get set }
    var requestCount: Int { get }
    var openRequests: [OpenRequest] { get }
    /// Whether the app is waiting for an answer that time alone will bring.
    var isAnswerOnItsWay: Bool { get }
    func fail(with error: any Error)
    func hold()
    @discardableResult func release(number: Int?) -> Bool
    func resume()
}

package struct OpenRequest {
    package let request: any Sendable
    package let number: Int
    package let isHeld: Bool
    package let isAwaited: Bool
}

/// An error that a stub can answer with, and the word for it in a script.
package struct NamedFailure {
    package let name: String
    package let error: any Error

    package init(name: String, error: any Error) {
        (self.name, self.error) = (name, error)
    }

    /// Each is called after its case or its type, with a number if that is taken.
    static func naming(_ errors: [any Error]) -> [NamedFailure] {
        let words = errors.map { error in
            let mirror = Mirror(reflecting: error)
            let text =
                mirror.displayStyle == .enum
                ? mirror.children.first?.label ?? "\(error)" : "\(type(of: error))"
            return text.split { !$0.isLetter && !$0.isNumber }.joined(separator: "-")
        }
        return words.enumerated().map { index, word in
            let number = words[...index].count { $0 == word }
            return NamedFailure(
                name: number == 1 ? word : "\(word)-\(number)", error: errors[index])
        }
    }
}

extension Stub: AnyStub {
    package var deskID: ObjectIdentifier { ObjectIdentifier(desk) }
    package var isAnswerOnItsWay: Bool { desk.isAnswerOnItsWay }

    package var openRequests: [OpenRequest] {
        desk.pending.map {
            OpenRequest(
                request: $0.request, number: $0.number, isHeld: $0.isHeld,
                isAwaited: $0.gate.isAwaited)
        }
    }
}
