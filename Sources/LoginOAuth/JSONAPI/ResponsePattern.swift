import Login

/// One entry of a description's `answers`: which responses it matches, and what they mean.
struct ResponsePattern: Sendable {
    /// A value that a response may hold.
    enum ResponseField: String {
        case access, refresh, seconds, milliseconds, challenge, id, name, email, age
    }

    /// The error that a match means, without the details that only a response can give. It is `nil`
    /// for a success.
    let error: LoginError?
    private(set) var locations: [ResponseField: ResponseLocation] = [:]
    private(set) var kept: [Slot: ResponseLocation] = [:]
    private let statuses: [Int]
    private var conditions: [(location: ResponseLocation, value: JSON)] = []

    init(_ node: DescriptionNode, kind: RequestKind, givesResult: Bool) throws(ValidationError) {
        let fieldKeys = kind.fields.map(\.rawValue)
        try node.allow(keys: ["status", "if", "error", "message", "keep"] + fieldKeys)
        for key in ["keep"] + fieldKeys {
            try node.refuse("error", with: key)
            try node.refuse("message", with: key)
        }
        statuses = try Self.statuses(in: node.required("status"))
        error = try Self.error(node["error"].map(Self.error), message: node["message"])
        for value in try node["keep"]?.members() ?? [] {
            try kept[Self.slot(namedBy: value)] = ResponseLocation(value.string(), at: value)
        }
        for condition in try node["if"]?.members() ?? [] {
            let location = try ResponseLocation(condition.key, at: condition)
            try conditions.append(
                (location, location.isText ? .string(condition.string()) : condition.json))
        }
        for field in kind.fields {
            guard let value = node[field.rawValue] else { continue }
            guard givesResult else {
                throw value.validationError(
                    "only the last request of a step gives its result; use \"keep\" here")
            }
            if field != .challenge { try node.refuse("challenge", with: field.rawValue) }
            locations[field] = try ResponseLocation(value.string(), at: value)
        }
        try node.refuse("seconds", with: "milliseconds")
        guard givesResult, error == nil, (locations[.access] ?? locations[.challenge]) == nil else {
            return
        }
        if kind.fields.contains(.access) {
            let keys = kind == .login ? #""access", "challenge""# : #""access""#
            throw node.validationError("needs \(keys) or \"error\"")
        }
        // Without this check, a rejected token would load an empty profile.
        if kind == .profile, statuses.contains(where: { $0 >= 400 }), locations.isEmpty {
            throw node.validationError("needs \"error\"")
        }
    }

    func matches(_ parsed: ParsedResponse) -> Bool {
        statuses.contains(parsed.response.status)
            && conditions.allSatisfy { parsed.has($0.value, at: $0.location) }
    }

    private static func statuses(in node: DescriptionNode) throws(ValidationError) -> [Int] {
        guard node.json != .array([]) else {
            throw node.validationError("must list at least one status")
        }
        return try (node.elements ?? [node]).map { node throws(ValidationError) in
            guard case .integer(let status) = node.json, (200...599).contains(status) else {
                throw node.validationError("must be a number from 200 to 599")
            }
            return Int(status)
        }
    }

    private static func error(_ node: DescriptionNode) throws(ValidationError) -> LoginError {
        guard let error = LoginError.all.first(where: { node.json == .string($0.name) }) else {
            throw node.validationError(
                "must be one of \(LoginError.all.map(\.name).joined(separator: ", "))")
        }
        return error
    }

    /// Only two errors carry words of their own.
    private static func error(_ named: LoginError?, message node: DescriptionNode?)
        throws(ValidationError) -> LoginError?
    {
        guard let node else { return named }
        let message = try node.string()
        guard !message.isEmpty else { throw node.validationError("must not be empty") }
        return switch named {
        case nil, .refused: .refused(message)
        case .misconfigured: .misconfigured(message)
        default: named
        }
    }

    private static func slot(namedBy node: DescriptionNode) throws(ValidationError) -> Slot {
        let slot = Slot(name: node.key)
        guard slot.description.wholeMatch(of: Slot.pattern) != nil else {
            throw node.validationError("a name is a letter, and then letters, digits, _ or -")
        }
        guard !slot.isBuiltIn else {
            throw node.validationError("\(slot) is a slot already; choose another name")
        }
        return slot
    }
}

extension RequestKind {
    fileprivate var fields: [ResponsePattern.ResponseField] {
        switch self {
        case .login: [.access, .refresh, .seconds, .milliseconds, .challenge, .id]
        case .code, .refresh: [.access, .refresh, .seconds, .milliseconds, .id]
        case .profile: [.id, .name, .email, .age]
        case .logout: []
        }
    }
}
