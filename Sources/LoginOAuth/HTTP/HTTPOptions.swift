/// How requests are sent, whichever protocol they speak.
package struct HTTPOptions: Sendable {
    /// The path of a PEM file of authorities to trust. It takes the place of `SSL_CERT_FILE`.
    package var caFile: String?
    /// Sent to the origins that the user named, and never to one that only a server named.
    package var headers: [HTTPHeader]
    /// Told of each exchange when it ends, before its outcome reaches the caller.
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
