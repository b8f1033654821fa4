import Foundation
import Login
import Synchronization
import Testing

#if canImport(Security)
    import Security
#else
    // These have the values that Apple's SecBase.h and SecItemConstants.c give them.
    typealias OSStatus = Int32
    typealias SystemKeychain = StandInKeychain
    let errSecSuccess = OSStatus(0)
    let errSecParam = OSStatus(-50)
    let errSecDuplicateItem = OSStatus(-25299)
    let errSecItemNotFound = OSStatus(-25300)
    let errSecInteractionNotAllowed = OSStatus(-25308)
    let kSecClass = "class"
    let kSecClassGenericPassword = "genp"
    let kSecAttrService = "svce"
    let kSecAttrAccount = "acct"
    let kSecAttrAccessGroup = "agrp"
    let kSecAttrAccessible = "pdmn"
    let kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly = "cku"
    let kSecUseDataProtectionKeychain = "nleg"
    let kSecReturnData = "r_Data"
    let kSecValueData = "v_Data"
#endif

/// A keychain in memory, which gives the results that Apple documents for the `SecItem` functions.
final class StandInKeychain: KeychainCalls {
    struct Item {
        var attributes: [String: String]
        var data: Data?
    }

    let items = Mutex<[Item]>([])
    /// While it is set, every call fails with it.
    let failure = Mutex<OSStatus?>(nil)
    /// An item that another process adds just before the next `add`.
    let rival = Mutex<Item?>(nil)

    func copyMatching(_ query: [String: Any]) -> (status: OSStatus, data: Data?) {
        if let status = refusal(of: query) { return (status, nil) }
        guard let item = items.withLock({ $0 }).first(where: { matches($0, query) }) else {
            return (errSecItemNotFound, nil)
        }
        return (errSecSuccess, query[kSecReturnData as String] as? Bool == true ? item.data : nil)
    }

    func update(_ query: [String: Any], _ attributes: [String: Any]) -> OSStatus {
        if let status = refusal(of: query) { return status }
        guard query[kSecReturnData as String] == nil, attributes[kSecClass as String] == nil else {
            return errSecParam
        }
        guard let index = items.withLock({ $0 }).firstIndex(where: { matches($0, query) }) else {
            return errSecItemNotFound
        }
        let change = item(attributes)
        items.withLock {
            $0[index].attributes.merge(change.attributes) { $1 }
            $0[index].data = change.data
        }
        return errSecSuccess
    }

    func add(_ attributes: [String: Any]) -> OSStatus {
        if let status = refusal(of: attributes) { return status }
        if let rival = rival.withLock({ $0.take() }) { items.withLock { $0.append(rival) } }
        let new = item(attributes)
        let key = [kSecAttrService, kSecAttrAccount, kSecAttrAccessGroup].map { $0 as String }
        return items.withLock { items in
            if items.contains(where: { old in
                key.allSatisfy { old.attributes[$0] == new.attributes[$0] }
            }) {
                return errSecDuplicateItem
            }
            items.append(new)
            return errSecSuccess
        }
    }

    private func refusal(of query: [String: Any]) -> OSStatus? {
        let isWhole =
            query[kSecClass as String] != nil
            && query[kSecUseDataProtectionKeychain as String] as? Bool == true
        return failure.withLock { $0 } ?? (isWhole ? nil : errSecParam)
    }

    private func item(_ attributes: [String: Any]) -> Item {
        Item(
            attributes: attributes.compactMapValues { $0 as? String },
            data: attributes[kSecValueData as String] as? Data)
    }

    private func matches(_ candidate: Item, _ query: [String: Any]) -> Bool {
        item(query).attributes.allSatisfy { candidate.attributes[$0] == $1 }
    }
}

@MainActor
struct KeychainTests {
    let keychain = StandInKeychain()
    let first = SavedLogin(email: "a@b", session: .sample)
    let second = SavedLogin(email: "a@b", session: .renewed)

    func storage(_ service: String = "shop", group: String? = nil) -> KeychainStorage {
        var storage = KeychainStorage(service: service, accessGroup: group)
        storage.calls = keychain
        return storage
    }

    @Test func `a login is added once, and then updated in place`() throws {
        #expect(try storage().load() == nil)
        try storage().save(first)
        try storage().save(second)
        #expect(try storage().load() == second)
        #expect(keychain.items.withLock { $0.count } == 1)
    }

    @Test func `each service and each group has its own item`() throws {
        try storage(group: "one").save(first)
        try storage(group: "two").save(second)
        #expect(try storage(group: "one").load() == first)
        #expect(try storage("other", group: "one").load() == nil)
    }

    @Test func `an item of another protection class is found, and gets ours`() throws {
        let key = kSecAttrAccessible as String
        try storage().save(first)
        keychain.items.withLock { $0[0].attributes[key] = "ak" }
        try storage().save(second)
        #expect(keychain.items.withLock { $0.map { $0.attributes[key] } } == ["cku"])
    }

    @Test func `an item that another process has just added is updated`() throws {
        try storage().save(first)
        let item = keychain.items.withLock { $0.removeLast() }
        keychain.rival.withLock { $0 = item }
        try storage().save(second)
        #expect(try storage().load() == second)
    }

    @Test(arguments: [errSecInteractionNotAllowed, -34018, -25291, -25293, -128])
    func `only a missing item is no login, and a failure erases nothing`(status: OSStatus) throws {
        try storage().save(first)
        keychain.failure.withLock { $0 = status }
        let error = #expect(throws: NSError.self) { try storage().load() }
        #expect(error?.code == Int(status))
        #expect(throws: NSError.self) { try storage().save(second) }
        keychain.failure.withLock { $0 = nil }
        #expect(try storage().load() == first)
    }
}
