import Login

/// A successful response, with the locations of its values from the pattern that it matched.
struct MatchedResponse {
    private let parsed: ParsedResponse
    private let locations: [ResponsePattern.ResponseField: ResponseLocation]

    init(_ parsed: ParsedResponse, locations: [ResponsePattern.ResponseField: ResponseLocation]) {
        self.parsed = parsed
        self.locations = locations
    }

    var asksForCode: Bool { locations[.challenge] != nil }

    var profile: Profile {
        Profile(
            name: text(.name), email: text(.email), age: number(.age).flatMap { Int(exactly: $0) })
    }

    func challenge() throws(LoginError) -> Secret {
        guard let challenge = text(.challenge) else { throw .malformed }
        return Secret(challenge)
    }

    func tokens() throws(LoginError) -> Tokens {
        guard let access = text(.access), access.fitsInHeader else { throw .malformed }
        let seconds =
            number(.seconds) ?? number(.milliseconds).map { $0 / 1000 }
            ?? JWT(access)?.secondsOfLife(now: parsed.response.date)
        return Tokens(
            access: Secret(access), refresh: text(.refresh).map { Secret($0) },
            lifetime: seconds.flatMap(Duration.init(lifetime:)))
    }

    private func text(_ field: ResponsePattern.ResponseField) -> String? {
        values(of: field).compactMap(\.text).first { !$0.isEmpty }
    }

    private func number(_ field: ResponsePattern.ResponseField) -> Double? {
        values(of: field).compactMap(\.number).first
    }

    private func values(of field: ResponsePattern.ResponseField) -> [JSON] {
        locations[field].map(parsed.values) ?? []
    }
}
