import Login

/// A successful response, with the locations of its values from the pattern that it matched.
struct MatchedResponse {
    /// The values that the request had, and those that its answer keeps.
    private(set) var slotValues: Slot.Values
    private let parsed: ParsedResponse
    private let locations: [ResponsePattern.ResponseField: ResponseLocation]

    init(_ parsed: ParsedResponse, answer: ResponsePattern, slotValues: Slot.Values)
        throws(LoginError)
    {
        self.parsed = parsed
        self.slotValues = slotValues
        locations = answer.locations
        for (slot, location) in answer.kept {
            guard let value = parsed.text(at: location) else { throw .malformed }
            self.slotValues[slot] = Secret(value)
        }
    }

    var asksForCode: Bool { locations[.challenge] != nil }

    var profile: Profile {
        Profile(
            name: text(.name), email: text(.email), age: number(.age).flatMap { Int(exactly: $0) },
            user: user)
    }

    func challenge() throws(LoginError) -> Secret {
        guard let challenge = text(.challenge) else { throw .malformed }
        return Secret(challenge)
    }

    func tokens() throws(LoginError) -> Tokens {
        guard let access = text(.access), access.fitsInHeader else { throw .malformed }
        let seconds = number(.seconds) ?? number(.milliseconds).map { $0 / 1000 }
        let lifetime =
            if let seconds {
                Duration(lifetime: seconds)
            } else {
                JWT(access)?.lifetime(serverTime: parsed.response.date)
            }
        return Tokens(
            access: Secret(access), refresh: text(.refresh).map { Secret($0) },
            lifetime: lifetime, user: user)
    }

    private var user: User? { text(.id).map { User(id: $0) } }

    private func text(_ field: ResponsePattern.ResponseField) -> String? {
        locations[field].flatMap(parsed.text)
    }

    private func number(_ field: ResponsePattern.ResponseField) -> Double? {
        locations[field].flatMap { parsed.values(at: $0).compactMap(\.number).first }
    }
}
