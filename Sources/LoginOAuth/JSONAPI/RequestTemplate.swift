import Login

/// A described request, whose strings may have slots.
struct RequestTemplate: Sendable {
    private(set) var slots: Set<Slot> = []
    private let method: HTTPRequest.Method
    private let path: String
    private let headers: [HTTPHeader]
    private let json: JSON?
    private let form: Form?

    init(_ node: DescriptionNode, kind: RequestKind) throws(ValidationError) {
        (method, path) = try Self.methodAndPath(in: node.required("request"))
        try node.refuse("json", with: "form")
        if method == .get, let body = node["json"] ?? node["form"] {
            throw body.validationError("a GET has no body")
        }
        headers = try node["headers"]?.members().map(Self.header) ?? []
        json = node["json"]?.json
        form = try node["form"].map(Self.form)
        for part in ["headers", "json", "form"].compactMap({ node[$0] }) {
            try slots.formUnion(Slot.all(in: part, of: kind))
        }
    }

    /// The request's name in messages. It leaves out the query, which may hold an API key.
    var name: String { "\(method.rawValue) \(path.prefix { $0 != "?" })" }

    func filled(_ values: Slot.SlotValues, server: ServerURL) throws -> HTTPRequest {
        guard let url = ServerURL(server.url.absoluteString.withoutFinalSlash + path) else {
            throw LoginError.misconfigured("\(name) and the server's URL do not make a URL")
        }
        return try HTTPRequest(
            method: method, url: url, headers: headers(with: values), body: body(with: values),
            secrets: Array(values.values))
    }

    private func headers(with values: Slot.SlotValues) throws(LoginError) -> [HTTPHeader] {
        do {
            return try headers.map { header throws(ValidationError) in
                let value = Slot.fill(header.value.reveal(), with: values)
                return try HTTPHeader(name: header.name, value: Secret(value))
            }
        } catch {
            throw .misconfigured("\(name) was not sent: \(error)")
        }
    }

    private func body(with values: Slot.SlotValues) throws -> HTTPRequest.Body? {
        if var form {
            form.fields = form.fields.map { ($0.name, Slot.fill($0.value, with: values)) }
            return form.body
        }
        guard let text = try json.map({ try Slot.fill($0, with: values).encoded() }) else {
            return nil
        }
        return HTTPRequest.Body(type: "application/json", text: Secret(text))
    }

    private static func methodAndPath(in node: DescriptionNode) throws(ValidationError) -> (
        HTTPRequest.Method, String
    ) {
        let words = try node.string().split(separator: " ").map(String.init)
        guard words.count == 2, words[1].hasPrefix("/") else {
            throw node.validationError("must be a method and a path, such as \"POST /login\"")
        }
        guard let method = HTTPRequest.Method(rawValue: words[0]) else {
            let methods = HTTPRequest.Method.allCases.map(\.rawValue).joined(separator: ", ")
            throw node.validationError("the method must be one of \(methods)")
        }
        let path = words[1]
        guard !path.contains("{") else {
            throw node.validationError("a path has no slots, because URLs end up in logs")
        }
        guard !path.contains("#"), ServerURL("https://localhost" + path) != nil else {
            throw node.validationError("the path has a character that must be percent-encoded")
        }
        return (method, path)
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
