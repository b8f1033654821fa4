import Redux

struct HTTPRequest: Sendable {
    enum Method: String, CaseIterable {
        case get = "GET"
        case post = "POST"
        case put = "PUT"
        case patch = "PATCH"
        case delete = "DELETE"
    }

    struct Body {
        let type: String
        let text: Secret
    }

    var method: Method = .get
    var url: ServerURL
    /// What a trace shows in place of a URL whose path may hold a secret.
    var shownURL: String?
    var headers: [HTTPHeader] = []
    var body: Body?
    /// What the request carries that must not be shown, even if the server sends it back.
    var secrets: [Secret] = []
    /// The running time after which ``RequestTimer`` gives the request up.
    var secondsAllowed = 60
}
