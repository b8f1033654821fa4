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
            let wasAnswered = await (try? Task.sleep(for: .milliseconds(100))) != nil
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
        guard await (try? request()) != nil || isFixed else { return }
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

final class LockedGate: @unchecked Sendable {
    private let isFixed: Bool
    private let lock = NSLock()
    private var isOpen = false
    private var waiter: UnsafeContinuation<Void, Never>?

    init(isFixed: Bool) {
        self.isFixed = isFixed
    }

    func wait() async {
        await withTaskCancellationHandler {
            await withUnsafeContinuation { next in
                lock.withLock { if isOpen { next.resume() } else { waiter = next } }
            }
        } onCancel: {
            open()
        }
    }

    func open() {
        let next = lock.withLock {
            isOpen = true
            if !isFixed { waiter.take()?.resume() }
            return waiter.take()
        }
        next?.resume()
    }
}

/// A session in the style of callbacks, whose state belongs to a serial queue.
final class QueueSession: @unchecked Sendable {
    private let isFixed: Bool
    private let queue = DispatchQueue(label: "session")
    private var token: String? = "first"
    private var isRefreshing = false
    private var expiry: DispatchWorkItem?

    init(isFixed: Bool) {
        self.isFixed = isFixed
    }

    var currentToken: String? { queue.sync { token } }

    func signIn(_ name: String, lifetime: Double) {
        queue.async { [self] in
            if isFixed { expiry?.cancel() }
            let item = DispatchWorkItem { [weak self] in self?.token = nil }
            token = name
            expiry = item
            queue.asyncAfter(deadline: .now() + lifetime, execute: item)
        }
    }

    func signOut() {
        queue.async { self.token = nil }
    }

    func refresh() {
        DispatchQueue.global().async { [self] in
            queue.async { [self] in
                if !isFixed || token != nil { token = "renewed" }
            }
        }
    }

    func saveInBackground(_ new: String) {
        guard !isFixed else { return queue.async { self.token = new } }
        DispatchQueue.global().async { [self] in queue.sync { token = new } }
    }

    func claimRefresh() -> Bool {
        if isFixed { return queue.sync { !exchange(&isRefreshing, with: true) } }
        guard !queue.sync(execute: { isRefreshing }) else { return false }
        queue.sync { isRefreshing = true }
        return true
    }
}

final class QueueExecutor: SerialExecutor {
    private let queue = DispatchQueue(label: "executor")

    func enqueue(_ job: UnownedJob) {
        queue.async { job.runSynchronously(on: self.asUnownedSerialExecutor()) }
    }
}

actor QueueCounter {
    private let executor = QueueExecutor()
    private(set) var count = 0

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    func next() -> Int {
        count += 1
        return count
    }

    func addSlowly(isFixed: Bool) async {
        let before = count
        try? await Task.sleep(for: .seconds(1))
        count = (isFixed ? count : before) + 1
    }

    func startTimer() {
        Task {
            try await Task.sleep(for: .seconds(3600))
            count = 0
        }
    }
}
