import Login

/// One request of a described API, and the answers that it may get.
struct DescribedEndpoint: Sendable {
    let request: RequestTemplate
    private let kind: RequestKind
    private let answers: [ResponsePattern]

    /// The request may use `slots`. Only the last request of a step gives the step's result.
    init(_ node: DescriptionNode, kind: RequestKind, slots: Set<Slot>, isLast: Bool)
        throws(ValidationError)
    {
        try node.allow(keys: ["request", "headers", "json", "form", "answers"])
        self.kind = kind
        request = try RequestTemplate(node, kind: kind, available: slots)
        let list = try node.required("answers")
        guard let elements = list.elements, !elements.isEmpty else {
            throw list.validationError("must be a list of one or more answers")
        }
        answers = try elements.map { node throws(ValidationError) in
            try ResponsePattern(node, kind: kind, givesResult: isLast)
        }
    }

    var keptSlots: [Slot] { answers.flatMap(\.kept.keys) }

    var asksForCode: Bool { answers.contains { $0.locations[.challenge] != nil } }

    /// Sends the request, and interprets the response by the first answer that matches it.
    func send(_ values: Slot.Values, to server: ServerURL, through client: HTTPClient) async throws
        -> MatchedResponse
    {
        let filled = try request.filled(values, server: server)
        let parsed = try await ParsedResponse(client.send(filled), from: filled.url)
        return try MatchedResponse(parsed, answer: successfulAnswer(to: parsed), slotValues: values)
    }

    private func successfulAnswer(to parsed: ParsedResponse) throws(LoginError) -> ResponsePattern {
        let response = parsed.response
        guard let answer = answers.first(where: { $0.matches(parsed) }) else {
            let hint = response.isRedirect ? "; check the URL, and its final slash" : ""
            throw response.outage(of: kind)
                ?? .misconfigured(
                    "\(request.name) answered \(response.status), which no answer of \"\(kind)\" matches\(hint)"
                )
        }
        switch answer.error {
        case .throttled: throw .throttled(retryAfter: response.retryAfter)
        case .misconfigured(""): throw .misconfigured("\(request.name) answered \(response.status)")
        case .refused(""): throw .denied
        case let error?: throw error
        case nil where response.body == nil: throw .malformed
        case nil: return answer
        }
    }
}
