#if !canImport(Darwin)
    internal import CCurl
    import Foundation

    /// Builds a response from the header lines and the body that libcurl hands over.
    final class ResponseReader {
        private static let headLimit = 1 << 18

        private var partial = HTTPResponse(status: 0, headers: [], body: Data())
        private var isHeadWhole = false
        private var headSize = 0

        /// The response so far, or `nil` if its headers have not ended or are too long.
        var response: HTTPResponse? { isHeadWhole && headSize <= Self.headLimit ? unpacked : nil }

        var isOverLimit: Bool { partial.body == nil || headSize > Self.headLimit }

        /// No request asks for compression, but some servers use it all the same. libcurl is not left to
        /// undo that, because it drops a response whose `Content-Encoding` is only a wrong label.
        private var unpacked: HTTPResponse {
            guard let body = partial.body, !partial.values(ofHeader: "Content-Encoding").isEmpty
            else { return partial }
            var bytes = [UInt8](repeating: 0, count: HTTPResponse.bodyLimit + 1)
            let count = zlib_unpack(Array(body), body.count, &bytes, bytes.count)
            var response = partial
            if count >= 0 { response.body = count < bytes.count ? Data(bytes.prefix(count)) : nil }
            return response
        }

        func read(line bytes: UnsafeRawBufferPointer) {
            headSize += bytes.count
            // What follows the head is a trailer, which must not pass for a header.
            guard !isHeadWhole else { return }
            // A line that is not UTF-8 is read as Latin-1.
            let line =
                String(validating: bytes, as: UTF8.self)
                ?? String(decoding: bytes.map(UInt16.init), as: UTF16.self)
            let text = line.trimmingCharacters(in: .whitespacesAndNewlines)

            if bytes.allSatisfy({ "\r\n".utf8.contains($0) }) {
                // After an interim response, such as 103, another head follows.
                isHeadWhole = partial.status >= 200
                if !isHeadWhole {
                    partial.status = 0
                    partial.headers = []
                }
            } else if partial.status == 0 {
                partial.status =
                    text.split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0
            } else if line.first?.isWhitespace == true, let last = partial.headers.indices.last {
                partial.headers[last].value += " " + text
            } else if let (name, value) = text.split(atFirst: ":") {
                partial.headers.append((name, value))
            }
        }

        func read(body bytes: UnsafeRawBufferPointer) {
            partial.append(body: bytes)
        }
    }
#endif
