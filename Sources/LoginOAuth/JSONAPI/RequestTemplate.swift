import Login

/// A described request, whose strings may have slots.
struct RequestTemplate: Sendable {
    private(set) var slots: Set<Slot>
    private let method: HTTPRequest.Method
    /// A path to append to the server's URL, or a whole URL.
    private let target: String
    private let headers: [HTTPHeader]
    private let json: JSON?
    private let form: Form?

    init(_ node: DescriptionNode, kind: RequestKind, available: Set<Slot>) throws(ValidationError) {
        let line = try node.required("request")
        (method, target) = try Self.methodAndTarget(in: line)
        slots = try Slot.all(in: line, of: kind, available: available)
        guard !slots.contains(where: \.isBuiltIn) else {
            throw line.validationError(
                "a path has no slots but those that \"keep\" names, because URLs end up in logs")
        }
        try node.refuse("json", with: "form")
        if method == .get, let body = node["json"] ?? node["form"] {
            throw body.validationError("a GET has no body")
        }
        headers = try node["headers"]?.members().map(Self.header) ?? []
        json = node["json"]?.json
        form = try node["form"].map(Self.form)
        for part in ["headers", "json", "form"].compactMap({ node[$0] }) {
            try slots.formUnion(Slot.all(in: part, of: kind, available: available))
        }
    }

    /// The request's name in messages. It leaves out the query, which may hold an API key.
    var name: String { "\(method.rawValue) \(target.prefix { $0 != "?" })" }

    func filled(_ values: Slot.Values, server: ServerURL) throws -> HTTPRequest {
        // A slot has no value if the answer that keeps it was not the one that matched.
        guard slots.isSubset(of: values.keys) else { throw LoginError.malformed }
        let base = target.hasPrefix("/") ? server.url.absoluteString.withoutFinalSlash : ""
        let encoded = values.mapValues {
            Secret(Form.encode($0.reveal()).replacing("+", with: "%20"))
        }
        guard let url = ServerURL(base + Slot.fill(target, with: encoded)) else {
            throw LoginError.misconfigured("\(name) and the server's URL do not make a URL")
        }
        // Some servers decode a path before they resolve its dots.
        guard Self.dotCount(in: Slot.fill(target, with: encoded)) == Self.dotCount(in: target)
        else { throw LoginError.malformed }
        return try HTTPRequest(
            method: method, url: url, shownURL: base + target.prefix { $0 != "?" },
            headers: headers(with: values), body: body(with: values), secrets: Array(values.values))
    }

    /// Counts the parts of a path that are `.` or `..`.
    private static func dotCount(in target: String) -> Int {
        let path = target.prefix { $0 != "?" }.removingPercentEncoding ?? ""
        return path.split { "/\\;".contains($0) }.count { $0 == "." || $0 == ".." }
    }

    private func headers(with values: Slot.Values) throws(LoginError) -> [HTTPHeader] {
        do {
            return try headers.map { header throws(ValidationError) in
                let value = Slot.fill(header.value.reveal(), with: values)
                let counts = [value, header.value.reveal()].map {
                    $0.utf8.count { $0 == UInt8(ascii: ";") }
                }
                guard !header.isNamed("Cookie") || counts[0] == counts[1] else {
                    throw ValidationError(
                        "a value in the header Cookie has a ; which would start another cookie")
                }
                return try HTTPHeader(name: header.name, value: Secret(value))
            }
        } catch {
            throw .misconfigured("\(name) was not sent: \(error)")
        }
    }

    private func body(with values: Slot.Values) throws -> HTTPRequest.Body? {
        if var form {
            form.fields = form.fields.map { ($0.name, Slot.fill($0.value, with: values)) }
            return form.body
        }
        guard let text = try json.map({ try Slot.fill($0, with: values).encoded() }) else {
            return nil
        }
        return HTTPRequest.Body(type: "application/json", text: Secret(text))
    }

    private static func methodAndTarget(in node: DescriptionNode) throws(ValidationError) -> (
        HTTPRequest.Method, String
    ) {
        let words = try node.string().split(separator: " ").map(String.init)
        guard words.count == 2, words[1].hasPrefix("/") || words[1].contains("://") else {
            throw node.validationError("must be a method and a path, such as \"POST /login\"")
        }
        guard let method = HTTPRequest.Method(rawValue: words[0]) else {
            let methods = HTTPRequest.Method.allCases.map(\.rawValue).joined(separator: ", ")
            throw node.validationError("the method must be one of \(methods)")
        }
        let url = words[1].hasPrefix("/") ? "https://localhost" + words[1] : words[1]
        // The origin is checked as it is written, so that no slot can choose where a secret goes.
        guard let origin = url.prefixMatch(of: /[^\/]*\/\/[^\/?]*/),
            ServerURL(String(origin.0)) != nil
        else {
            throw node.validationError(
                "a URL must be https://…, or http://… to loopback, with no password or slot before its path"
            )
        }
        guard !url.contains("#"), ServerURL(url.replacing(Slot.pattern, with: "x")) != nil else {
            throw node.validationError("the path has a character that must be percent-encoded")
        }
        return (method, words[1])
    }

    private static func header(_ node: DescriptionNode) throws(ValidationError) -> HTTPHeader {
        let value = try Secret(node.string())
        do {
            return try HTTPHeader(name: node.key, value: value)
        } catch {
            throw node.validationError(error.description)
        }
    }

    private static func form(_ node: DescriptionNode) throws(ValidationError) -> Form {
        var form: Form = [:]
        for field in try node.members() {
            switch field.json {
            case .string(let text): form.fields.append((field.key, text))
            case .integer(let value): form.fields.append((field.key, String(value)))
            case .real(let value): form.fields.append((field.key, String(value)))
            case .bool(let value): form.fields.append((field.key, String(value)))
            default:
                throw field.validationError(
                    "a form's field must be a string, a number, true or false")
            }
        }
        return form
    }
}
