// The tests compile this file too, through a link, so that it also runs where there is no keychain.
#if canImport(Security) || IN_TEST_TARGET
    import Foundation

    #if canImport(Security)
        import Security
    #endif
    #if IN_TEST_TARGET
        import Login
    #endif

    /// Keeps the login in one keychain item, which an app can share with its extensions.
    ///
    /// The item can be read in the background once the device has been unlocked, and never moves to
    /// another device. It may outlast the app's deletion. On macOS it needs a signed app.
    public struct KeychainStorage: LoginStorage {
        private let service: String
        private let accessGroup: String?
        var calls: any KeychainCalls = SystemKeychain()

        /// Creates a storage.
        ///
        /// - Parameters:
        ///   - service: The item's name, such as your bundle identifier.
        ///   - accessGroup: A keychain group that the app and its extensions are entitled to.
        public nonisolated init(service: String, accessGroup: String? = nil) {
            self.service = service
            self.accessGroup = accessGroup
        }

        /// Returns `nil` only if there is no item. A locked keychain throws its `OSStatus`.
        public func load() throws -> SavedLogin? {
            let (status, data) = calls.copyMatching(
                query.merging([kSecReturnData as String: true]) { $1 })
            if status == errSecItemNotFound { return nil }
            try check(status)
            return try SavedLogin(decoding: data ?? Data())
        }

        /// Updates the item in place, since deleting it first could lose the only refresh token.
        public func save(_ login: SavedLogin) throws {
            let attributes: [String: Any] = try [
                kSecValueData as String: Data(login.encoded()),
                kSecAttrAccessible as String: kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly,
            ]
            var status = calls.update(query, attributes)
            if status == errSecItemNotFound { status = calls.add(query.merging(attributes) { $1 }) }
            // Another process has added it meanwhile.
            if status == errSecDuplicateItem { status = calls.update(query, attributes) }
            try check(status)
        }

        /// With any attribute but these, an item could be both not found and a duplicate.
        private var query: [String: Any] {
            var query: [String: Any] = [
                kSecClass as String: kSecClassGenericPassword,
                kSecAttrService as String: service,
                kSecAttrAccount as String: "login",
                kSecUseDataProtectionKeychain as String: true,
            ]
            if let accessGroup { query[kSecAttrAccessGroup as String] = accessGroup }
            return query
        }

        private func check(_ status: OSStatus) throws {
            guard status == errSecSuccess else {
                throw NSError(domain: NSOSStatusErrorDomain, code: Int(status))
            }
        }
    }

    /// The `SecItem` functions that the storage calls.
    protocol KeychainCalls: Sendable {
        func copyMatching(_ query: [String: Any]) -> (status: OSStatus, data: Data?)
        func update(_ query: [String: Any], _ attributes: [String: Any]) -> OSStatus
        func add(_ attributes: [String: Any]) -> OSStatus
    }
#endif

#if canImport(Security)
    struct SystemKeychain: KeychainCalls {
        func copyMatching(_ query: [String: Any]) -> (status: OSStatus, data: Data?) {
            var result: CFTypeRef?
            let status = SecItemCopyMatching(query as CFDictionary, &result)
            return (status, result as? Data)
        }

        func update(_ query: [String: Any], _ attributes: [String: Any]) -> OSStatus {
            SecItemUpdate(query as CFDictionary, attributes as CFDictionary)
        }

        func add(_ attributes: [String: Any]) -> OSStatus {
            SecItemAdd(attributes as CFDictionary, nil)
        }
    }
#endif
