import Console
import Login
import LoginTesting

/// One `--find FIELD=VALUE`.
@MainActor
struct Goal {
    /// The line that checks the goal in a script.
    let expectation: String
    /// For a goal on a request count: how far the search must tell counts apart.
    private(set) var countLimit: (RequestKind, Int)?
    private let matches: (LoginWorld) -> Bool

    init(_ text: String) throws(Failure) {
        let parts = text.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
            String.init)
        guard parts.count == 2 else { throw Failure("it needs FIELD=VALUE") }
        let name = parts[0].lowercased()
        if let field = LoginApp.fields.first(where: { $0.name.lowercased() == name }) {
            try self.init(field, parts[1]) { $0.state }
        } else if let kind = RequestKind.allCases.first(where: { "requests.\($0.rawValue)" == name }
        ) {
            try self.init(.requests(kind) { $0 }, parts[1]) { $0.api.requestCounts[kind] }
            countLimit = Int(parts[1]).map { (kind, $0 == .max ? $0 : $0 + 1) }
        } else {
            let names =
                LoginApp.fields.map(\.name) + RequestKind.allCases.map { "requests.\($0.rawValue)" }
            let hint = names.nearest(to: name).map { "the nearest is `\($0)`" }
            throw Failure("unknown field; \(hint ?? "there are " + names.joined(separator: ", "))")
        }
    }

    private init<Subject>(
        _ field: Field<Subject>,
        _ text: String,
        subject: @escaping (LoginWorld) -> Subject
    ) throws(Failure) {
        let value = try field.parse(text)
        expectation = "expect \(field.name) \(value.asArgument)"
        matches = { field.matches(value, in: subject($0)) }
    }

    func isMet(in world: LoginWorld) -> Bool {
        matches(world)
    }
}
