#if canImport(CryptoKit)
    import CryptoKit
    import Foundation
#else
    internal import CLibmd
#endif

/// The hash functions that PKCE, one-time codes and the digest of an API description use.
package enum HashFunction: String, Sendable {
    case sha1, sha256, sha512

    /// The HMAC of RFC 2104, which libmd does not provide.
    package func hmac(_ message: [UInt8], key: [UInt8]) -> [UInt8] {
        let blockSize = self == .sha512 ? 128 : 64
        var key = key.count > blockSize ? hash(key) : key
        key += repeatElement(0, count: blockSize - key.count)
        return hash(key.map { $0 ^ 0x5C } + hash(key.map { $0 ^ 0x36 } + message))
    }

    #if canImport(CryptoKit)
        package func hash(_ message: [UInt8]) -> [UInt8] {
            switch self {
            case .sha1: Array(Insecure.SHA1.hash(data: message))
            case .sha256: Array(SHA256.hash(data: message))
            case .sha512: Array(SHA512.hash(data: message))
            }
        }
    #else
        package func hash(_ message: [UInt8]) -> [UInt8] {
            var digest: [UInt8]
            switch self {
            case .sha1:
                digest = Array(repeating: 0, count: Int(SHA1_DIGEST_LENGTH))
                var context = SHA1_CTX()
                SHA1Init(&context)
                SHA1Update(&context, message, message.count)
                SHA1Final(&digest, &context)
            case .sha256:
                digest = Array(repeating: 0, count: Int(SHA256_DIGEST_LENGTH))
                var context = SHA2_CTX()
                SHA256Init(&context)
                SHA256Update(&context, message, message.count)
                SHA256Final(&digest, &context)
            case .sha512:
                digest = Array(repeating: 0, count: Int(SHA512_DIGEST_LENGTH))
                var context = SHA2_CTX()
                SHA512Init(&context)
                SHA512Update(&context, message, message.count)
                SHA512Final(&digest, &context)
            }
            return digest
        }
    #endif
}
