/// An action as its row spells it.
struct Spelling {
    let name: String
    let parameters: [Parameter]
    let texts: Texts

    /// The texts that are there, with secrets masked.
    var payload: [(parameter: Parameter, text: String)] {
        zip(parameters, texts).compactMap { parameter, text in
            text.map { (parameter, parameter.mask($0)) }
        }
    }

    var logLine: String {
        name + payload.filter(\.parameter.isLogged).map { " \($0.name)=\($1.asArgument)" }.joined()
    }

    /// How much text the action brings, so that the past can be kept within bounds.
    var size: Int { texts.reduce(0) { $0 + ($1?.utf8.count ?? 0) } }
}
