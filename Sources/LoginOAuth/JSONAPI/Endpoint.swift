import Login

/// One request of a described API, and the answers that it may get.
struct Endpoint: Sendable {
    let request: RequestTemplate
    private let kind: RequestKind
    private let answers: [Answer]

    init(_ node: Node, kind: RequestKind) throws(Mistake) {
        try node.allow(keys: ["request", "headers", "json", "form", "answers"])
        self.kind = kind
        request = try RequestTemplate(node, kind: kind)
        let list = try node.required("answers")
        guard let elements = list.elements, !elements.isEmpty else {
            throw list.mistake("must be a list of one or more answers")
        }
        answers = try elements.map { node throws(Mistake) in try Answer(node, kind: kind) }
    }

    /// The first answer that matches decides.
    func read(_ response: HTTPResponse) throws(LoginError) -> Reading {
        let reply = Reply(response)
        guard let answer = answers.first(where: { $0.matches(reply) }) else {
            let hint = response.isRedirect ? "; check the URL, and its final slash" : ""
            throw response.outage(of: kind)
                ?? .misconfigured(
                    "\(request.name) answered \(response.status), which no answer of \"\(kind)\" matches\(hint)"
                )
        }
        switch answer.error {
        case .throttled: throw .throttled(retryAfter: response.retryAfter)
        case .misconfigured: throw .misconfigured("\(request.name) answered \(response.status)")
        case let error?: throw error
        case nil where response.body == nil: throw .malformed
        case nil: return Reading(reply, places: answer.places)
        }
    }
}
