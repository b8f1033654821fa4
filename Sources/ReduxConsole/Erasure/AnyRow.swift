/// A ``Row``, whatever its types.
final class AnyRow {
    /// As change lines, JSON and recordings call it.
    let name: String
    /// `nil` if the action has no payload.
    let payloadType: Any.Type?
    /// Empty too if the payload's type needs an argument, and has none.
    let parameters: [Parameter]
    let action: (Texts) -> Box?
    /// The texts of `part`, if this row makes the action of it.
    let texts: (_ part: Any, _ action: Box) -> Texts?
    /// Throws if texts make no payload, or one with a secret that they would give away.
    let vet: ((Texts) throws(ConsoleError) -> Void)?

    /// Only for an action that can be typed, like the three below.
    private(set) var command: (word: String, summary: String)?
    /// The payloads that `explore` tries.
    private(set) var samples: [Texts] = []
    private(set) var undo: ((_ state: Box) -> Box)?
    private(set) var refusal: ((_ state: Box, Texts) throws -> String?)?

    init(
        name: String, parameters: [Parameter], payloadType: Any.Type?,
        vet: ((Texts) throws(ConsoleError) -> Void)? = nil,
        action: @escaping (Texts) -> Box?, texts: @escaping (Any, Box) -> Texts?
    ) {
        (self.name, self.parameters, self.payloadType) = (name, parameters, payloadType)
        (self.action, self.texts, self.vet) = (action, texts, vet)
    }

    func makeCommand(
        _ word: String, _ summary: String, samples: [Texts], undo: ((Box) -> Box)?,
        refusal: ((Box, Texts) throws -> String?)?
    ) {
        (command, self.samples, self.undo, self.refusal) = ((word, summary), samples, undo, refusal)
    }
}
