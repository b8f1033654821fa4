import Login

/// One request of a described API, and the answers that it may get.
struct DescribedEndpoint: Sendable {
    let request: RequestTemplate
    private let kind: RequestKind
    private let answers: [ResponsePattern]

    init(_ node: DescriptionNode, kind: RequestKind) throws(ValidationError) {
        try node.allow(keys: ["request", "headers", "json", "form", "answers"])
        self.kind = kind
        request = try RequestTemplate(node, kind: kind)
        let list = try node.required("answers")
        guard let elements = list.elements, !elements.isEmpty else {
            throw list.validationError("must be a list of one or more answers")
        }
        answers = try elements.map { node throws(ValidationError) in
            try ResponsePattern(node, kind: kind)
        }
    }

    /// Interprets a response by the first answer that matches it.
    func read(_ response: HTTPResponse) throws(LoginError) -> MatchedResponse {
        let parsed = ParsedResponse(response)
        guard let answer = answers.first(where: { $0.matches(parsed) }) else {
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
        case nil: return MatchedResponse(parsed, locations: answer.locations)
        }
    }
}
