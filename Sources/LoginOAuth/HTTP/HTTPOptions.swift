import Login

/// How requests are sent, whichever protocol they speak.
package struct HTTPOptions: Sendable {
    /// The path of a PEM file of authorities to trust. It takes the place of `SSL_CERT_FILE`,
    /// and of libcurl's default bundle, but not of its folder of certificates.
    package var caFile: String?
    /// Extra headers for the origins that the user named. They never go to an origin that only a
    /// server named.
    package var headers: [HTTPHeader]
    /// A function that is called when each exchange ends, before its result reaches the caller.
    package var observer: (@MainActor (Exchange) -> Void)?
    var timer = RequestTimer()

    package init(
        caFile: String? = nil,
        headers: [HTTPHeader] = [],
        observer: (@MainActor (Exchange) -> Void)? = nil
    ) {
        self.caFile = caFile
        self.headers = headers
        self.observer = observer
    }
}

extension HTTPOptions {
    /// The options of an app, which can add only headers.
    init(headers: [String: Secret]) throws(LoginError) {
        self.init()
        for (name, value) in headers.sorted(by: { $0.key < $1.key }) {
            do {
                try self.headers.append(HTTPHeader(name: name, value: value))
            } catch {
                throw .misconfigured("A header cannot be used: \(error)")
            }
        }
    }
}
