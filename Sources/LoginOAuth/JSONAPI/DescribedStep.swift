import Login

/// One of the five steps of a described API. It is one request, or several that go in order.
struct DescribedStep: Sendable {
    /// The slots that its requests use.
    let usedSlots: Set<Slot>
    /// The slots that its answers keep values for.
    let keptSlots: Set<Slot>
    private let earlier: [DescribedEndpoint]
    private let last: DescribedEndpoint

    /// `inherited` are the slots that an earlier step keeps for this one.
    init(_ node: DescriptionNode, kind: RequestKind, inherited: Set<Slot>) throws(ValidationError) {
        let nodes = node.elements ?? [node]
        var endpoints: [DescribedEndpoint] = []
        var kept: Set<Slot> = []
        for node in nodes {
            let endpoint = try DescribedEndpoint(
                node, kind: kind, slots: kind.builtInSlots.union(inherited).union(kept),
                isLast: endpoints.count == nodes.count - 1)
            endpoints.append(endpoint)
            kept.formUnion(endpoint.keptSlots)
        }
        usedSlots = Set(endpoints.flatMap(\.request.slots))
        keptSlots = kept
        guard let last = endpoints.popLast() else {
            throw node.validationError("must be a request, or a list of one or more")
        }
        self.last = last
        earlier = endpoints

        // A script that expects a refusal would pass with a step that sends no secret.
        guard usedSlots.isDisjoint(with: kind.secretSlots) else { return }
        let slot = kind.secretSlots[0]
        let signs = "$#%{<:".map(String.init)
        let attempt = node.strings.first { text, _ in
            signs.contains {
                text.filter { !$0.isWhitespace }.lowercased().contains($0 + slot.name)
            }
        }
        // A login by a code that is e-mailed has no password.
        if kind == .login, attempt == nil, last.asksForCode { return }
        throw (attempt?.node ?? node).validationError(
            "\"\(kind)\" never sends its secret; write that as \(slot)")
    }

    /// Sends the requests until one fails, and returns the last one's response.
    func send(_ values: Slot.Values, to server: ServerURL, through client: HTTPClient) async throws
        -> MatchedResponse
    {
        var values = values
        for endpoint in earlier {
            values = try await endpoint.send(values, to: server, through: client).slotValues
        }
        return try await last.send(values, to: server, through: client)
    }
}
