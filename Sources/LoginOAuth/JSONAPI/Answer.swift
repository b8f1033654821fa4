import Login

/// A kind of response that a description expects, and what it means.
struct Answer: Sendable {
    /// What a response may hold.
    enum Field: String {
        case access, refresh, seconds, milliseconds, challenge, name, email, age
    }

    /// Without the details that only a response can give. `nil` for a success.
    let error: LoginError?
    private(set) var places: [Field: Place] = [:]
    private let statuses: [Int]
    private var conditions: [(place: Place, value: JSON)] = []

    init(_ node: Node, kind: RequestKind) throws(Mistake) {
        try node.allow(keys: ["status", "if", "error"] + kind.fields.map(\.rawValue))
        statuses = try Self.statuses(in: node.required("status"))
        error = try node["error"].map(Self.error)
        for condition in try node["if"]?.members() ?? [] {
            let place = try Place(condition.key, at: condition)
            conditions.append(
                (place, place.isText ? .string(try condition.string()) : condition.json))
        }
        for field in kind.fields {
            guard let value = node[field.rawValue] else { continue }
            try node.refuse("error", with: field.rawValue)
            if field != .challenge { try node.refuse("challenge", with: field.rawValue) }
            places[field] = try Place(value.string(), at: value)
        }
        try node.refuse("seconds", with: "milliseconds")
        guard error == nil, (places[.access] ?? places[.challenge]) == nil else { return }
        if kind.fields.contains(.access) {
            let keys = kind == .login ? #""access", "challenge""# : #""access""#
            throw node.mistake("needs \(keys) or \"error\"")
        }
        // Or a dead token would load an empty profile.
        if kind == .profile, statuses.contains(where: { $0 >= 400 }), places.isEmpty {
            throw node.mistake("needs \"error\"")
        }
    }

    func matches(_ reply: Reply) -> Bool {
        statuses.contains(reply.response.status)
            && conditions.allSatisfy { reply.values(at: $0.place).contains($0.value) }
    }

    private static func statuses(in node: Node) throws(Mistake) -> [Int] {
        guard node.json != .array([]) else { throw node.mistake("must list at least one status") }
        return try (node.elements ?? [node]).map { node throws(Mistake) in
            guard case .integer(let status) = node.json, (200...599).contains(status) else {
                throw node.mistake("must be a number from 200 to 599")
            }
            return Int(status)
        }
    }

    private static func error(_ node: Node) throws(Mistake) -> LoginError {
        guard let error = LoginError.all.first(where: { node.json == .string($0.name) }) else {
            throw node.mistake(
                "must be one of \(LoginError.all.map(\.name).joined(separator: ", "))")
        }
        return error
    }
}

extension RequestKind {
    fileprivate var fields: [Answer.Field] {
        switch self {
        case .login: [.access, .refresh, .seconds, .milliseconds, .challenge]
        case .code, .refresh: [.access, .refresh, .seconds, .milliseconds]
        case .profile: [.name, .email, .age]
        case .logout: []
        }
    }
}
