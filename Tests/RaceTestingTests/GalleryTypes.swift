import Foundation
import RaceTesting
import Synchronization

// The scenarios in Gallery.swift run these types.

struct Offline: Error {}

final class Reason: Sendable {
    let text = Mutex("")
}

actor Server {
    private(set) var refreshes = 0

    func refresh() -> String {
        refreshes += 1
        return "token \(refreshes)"
    }
}

actor TokenManager {
    private let server: Server
    private let sharesRefresh: Bool
    private var current: String?
    private var refresh: Task<String, Never>?

    init(_ server: Server, sharesRefresh: Bool) {
        self.server = server
        self.sharesRefresh = sharesRefresh
    }

    func token() async -> String {
        if let current { return current }
        guard sharesRefresh else {
            current = await server.refresh()
            return current ?? ""
        }
        let task =
            refresh
            ?? Task {
                let token = await server.refresh()
                current = token
                refresh = nil
                return token
            }
        refresh = task
        return await task.value
    }

    func invalidate(_ rejected: String?) {
        if rejected == nil || rejected == current { current = nil }
    }
}

actor Keychain {
    private(set) var access: String?

    func save(access: String) {
        self.access = access
    }
}

actor SignInGate {
    private let keepsAll: Bool
    private var isOpen = false
    private var waiters: [UnsafeContinuation<Void, Never>] = []

    init(keepsAll: Bool) {
        self.keepsAll = keepsAll
    }

    func wait() async {
        if isOpen { return }
        await withUnsafeContinuation { waiters = (keepsAll ? waiters : []) + [$0] }
    }

    func open() {
        isOpen = true
        while let waiter = waiters.popLast() { waiter.resume() }
    }
}

@MainActor
final class Screen {
    private(set) var user: String?
    private(set) var isLoading = false
    private(set) var requestCount = 0
    private let isFixed: Bool
    private var attempt: Task<Void, Never>?

    init(isFixed: Bool) {
        self.isFixed = isFixed
    }

    func tap() {
        guard !isLoading else { return }
        if isFixed { isLoading = true }
        Task { signIn("ann") }
    }

    func signIn(_ name: String, failing: Bool = false) {
        if isFixed { attempt?.cancel() }
        isLoading = true
        requestCount += 1
        attempt = Task {
            let wasAnswered = (try? await Task.sleep(for: .milliseconds(100))) != nil
            guard wasAnswered, !isFixed || !Task.isCancelled else { return }
            user = failing ? nil : name
            isLoading = false
        }
    }

    func signOut() {
        attempt?.cancel()
        user = nil
    }

    func loadProfile(_ request: () async throws -> Void) async {
        isLoading = true
        guard (try? await request()) != nil || isFixed else { return }
        isLoading = false
    }
}

final class CodePrompt: Sendable {
    private let isFixed: Bool
    private let state = Mutex(
        (waiter: UnsafeContinuation<String, any Error>?.none, isCancelled: false))

    init(isFixed: Bool) {
        self.isFixed = isFixed
    }

    func code() async throws -> String {
        try await withTaskCancellationHandler {
            try await withUnsafeThrowingContinuation { waiter in
                if Task.isCancelled { return waiter.resume(throwing: CancellationError()) }
                preemptionPoint()
                state.withLock { state in
                    if isFixed, state.isCancelled {
                        waiter.resume(throwing: CancellationError())
                    } else {
                        state.waiter = waiter
                    }
                }
            }
        } onCancel: {
            state.withLock { state in
                state.isCancelled = true
                state.waiter.take()?.resume(throwing: CancellationError())
            }
        }
    }
}

final class LockedSession: @unchecked Sendable {
    private let lock = NSLock()
    private(set) var refreshes = 0

    func refreshOnce(isFixed: Bool) {
        guard lock.withLock({ refreshes == 0 }) else { return }
        lock.withLock { if !isFixed || refreshes == 0 { refreshes += 1 } }
    }
}
