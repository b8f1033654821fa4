import Redux

/// A summary of a request and its result, with nothing in it that may be secret.
package struct Exchange: Hashable, Sendable {
    package enum ExchangeResult: Hashable, Sendable {
        /// `keys` are JSON Pointers to the body's values, sorted, with `*` for any index and `?` for
        /// a key that may be a value itself. They are `nil` if the body is there but is not JSON.
        case answered(status: Int, keys: [String]?)
        case oversized(status: Int)
        case failed(TransportFailure)
    }

    package let method: String
    /// The URL without its query, which may hold an API key.
    package let url: String
    package let outcome: ExchangeResult
    package let duration: Duration

    init(_ request: HTTPRequest, result: Result<HTTPResponse, TransportFailure>, duration: Duration)
    {
        method = request.method.rawValue
        url = request.shownURL ?? request.url.withoutQuery
        self.duration = duration
        switch result {
        case .failure(let failure):
            outcome = .failed(failure)
        case .success(let response) where response.body == nil:
            outcome = .oversized(status: response.status)
        case .success(let response):
            let json = response.body?.isEmpty == true ? .null : response.json
            let keys = json.map { [$0].keys(under: "", secrets: request.secrets).sorted() }
            outcome = .answered(status: response.status, keys: keys)
        }
    }

    /// A message to show even without `--trace`, for a failure that deserves one.
    package var warning: String? {
        guard case .failed(let failure) = outcome, failure.deservesWarning else { return nil }
        return "\(url): \(failure)"
    }
}

extension Exchange: CustomStringConvertible {
    private static let mostKeysShown = 30

    /// One line, such as `POST https://example.com/token 200 in 12 ms: /access /refresh`.
    package var description: String {
        let status =
            switch outcome {
            case .answered(let status, _), .oversized(let status): "\(status)"
            case .failed: "failed"
            }
        let detail =
            switch outcome {
            case .answered(_, let keys): keys.map(Self.list) ?? "not JSON"
            case .oversized: "over 1 MiB"
            case .failed(let failure): failure.description
            }
        let summary = "\(method) \(url) \(status) in \(Int(duration / .milliseconds(1))) ms"
        return detail.isEmpty ? summary : "\(summary): \(detail)"
    }

    private static func list(_ keys: [String]) -> String {
        let rest = keys.count > mostKeysShown ? " and \(keys.count - mostKeysShown) more" : ""
        return keys.prefix(mostKeysShown).joined(separator: " ") + rest
    }
}

extension [JSON] {
    /// The values that share a pointer are taken together, so each pointer is made once.
    fileprivate func keys(under pointer: String, secrets: [Secret]) -> [String] {
        var children: [String: [JSON]] = [:]
        var hasLeaf = false
        for value in self {
            switch value {
            case .array(let elements) where !elements.isEmpty:
                children["*", default: []] += elements
            case .object(let members) where !members.isEmpty:
                for (key, member) in members {
                    children[key.isHarmlessName(secrets: secrets) ? key : "?", default: []].append(
                        member)
                }
            default:
                hasLeaf = true
            }
        }
        return (hasLeaf && !pointer.isEmpty ? [pointer] : [])
            + children.flatMap { $1.keys(under: "\(pointer)/\($0)", secrets: secrets) }
    }
}
