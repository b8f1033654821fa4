import Foundation
import RaceTesting

/// Login races in plain Swift. Each scenario takes whether its bug is fixed.
enum Race: CaseIterable {
    case doubleRefresh, savedAfterSignOut, doubleTap, previousUsersProfile, lateFailure
    case timedOutButSaved, lostWaiter, staleRejection, tokenExpiresInTransit, tornCredentials
    case cancelledBeforeStored, checkThenAct, cancelThenClear, lockOrder, stuckSpinner
    case resumeUnderLock, callbackAfterSignOut, unorderedSaves, staleTimeOut, checkThenActOnQueue
    case reentrantQueueActor, queueOrder

    var options: RaceOptions {
        RaceOptions(schedules: 2000, delaysHops: self == .tornCredentials)
    }

    @MainActor
    func run(isFixed: Bool) async throws {
        switch self {
        case .doubleRefresh:
            let server = Server()
            let manager = TokenManager(server, sharesRefresh: isFixed)
            async let first = manager.token()
            async let second = manager.token()
            _ = await (first, second)
            try await require(server.refreshes == 1, "one refresh")

        case .staleRejection:
            // Two requests are rejected for one old token, and the second throws away the new one.
            let server = Server()
            let manager = TokenManager(server, sharesRefresh: true)
            let old = await manager.token()
            await withDiscardingTaskGroup { group in
                for _ in 0..<2 {
                    group.addTask {
                        await manager.invalidate(isFixed ? old : nil)
                        _ = await manager.token()
                    }
                }
            }
            try await require(server.refreshes == 2, "one more refresh")

        case .savedAfterSignOut:
            let screen = Screen(isFixed: isFixed)
            screen.signIn("ann")
            try await Task.sleep(for: .milliseconds(100))
            screen.signOut()
            await untilIdle()
            try require(screen.user == nil, "nobody is signed in")

        case .doubleTap:
            let screen = Screen(isFixed: isFixed)
            screen.tap()
            screen.tap()
            try await Task.sleep(for: .seconds(1))
            try require(screen.requestCount == 1, "one request")

        case .previousUsersProfile:
            let screen = Screen(isFixed: isFixed)
            screen.signIn("ann")
            screen.signIn("bob")
            try await Task.sleep(for: .seconds(1))
            try require(screen.user == "bob", "the last to sign in is shown")

        case .lateFailure:
            let screen = Screen(isFixed: isFixed)
            screen.signIn("ann", failing: true)
            try await Task.sleep(for: .milliseconds(100))
            screen.signIn("bob")
            await untilIdle()
            try require(screen.isLoading, "the second attempt is still loading")

        case .stuckSpinner:
            let screen = Screen(isFixed: isFixed)
            await screen.loadProfile { if choose(false, true) { throw Offline() } }
            try require(!screen.isLoading, "the spinner stops")

        case .timedOutButSaved:
            let keychain = Keychain()
            let token = try? await withThrowingTaskGroup(of: String.self) { group in
                group.addTask {
                    try await Task.sleep(for: .seconds(5))
                    if !isFixed { await keychain.save(access: "token") }
                    return "token"
                }
                group.addTask {
                    try await Task.sleep(for: .seconds(5))
                    throw Offline()
                }
                defer { group.cancelAll() }
                return try await group.next()
            }
            if isFixed, let token { await keychain.save(access: token) }
            try await require(keychain.access == token, "only a sign-in that succeeded is saved")

        case .lostWaiter:
            let gate = SignInGate(keepsAll: isFixed)
            async let opened: Void = gate.open()
            async let first: Void = gate.wait()
            async let second: Void = gate.wait()
            _ = await (opened, first, second)

        case .tokenExpiresInTransit:
            let expiry = Date().addingTimeInterval(60)
            try await Task.sleep(for: .seconds(choose(10, 59)))
            let isSent = Date().addingTimeInterval(isFixed ? 5 : 0) < expiry
            try await Task.sleep(for: .seconds(2))
            try require(!isSent || Date() < expiry, "a token is good when it arrives")

        case .tornCredentials:
            let keychain = Keychain()
            let account = Keychain()
            async let saved: Void = {
                await (isFixed ? keychain : account).save(access: "bob")
                await (isFixed ? account : keychain).save(access: "bob")
            }()
            let name = await account.access
            let token = await keychain.access
            await saved
            try require(name == nil || token != nil, "whoever is signed in has a token")

        case .cancelledBeforeStored:
            let prompt = CodePrompt(isFixed: isFixed)
            let task = Task.detached { try await prompt.code() }
            Task.detached { task.cancel() }
            _ = await task.result

        case .checkThenAct:
            let session = LockedSession()
            async let first: Void = session.refreshOnce(isFixed: isFixed)
            async let second: Void = session.refreshOnce(isFixed: isFixed)
            _ = await (first, second)
            try require(session.refreshes == 1, "one refresh")

        case .cancelThenClear:
            // The task's own clean-up runs between `cancel()` and the line after it.
            let reason = Reason()
            let task = Task.detached {
                try? await Task.sleep(for: .seconds(60))
                return reason.text.withLock { $0 }
            }
            await untilIdle()
            if isFixed { reason.text.withLock { $0 = "signed out" } }
            task.cancel()
            reason.text.withLock { $0 = "signed out" }
            try await require(task.value == "signed out", "the task learns why it ended")

        case .lockOrder:
            let tokens = NSLock()
            let profile = NSLock()
            async let signIn: Void = tokens.withLock { profile.withLock {} }
            async let signOut: Void =
                isFixed
                ? tokens.withLock { profile.withLock {} } : profile.withLock { tokens.withLock {} }
            _ = await (signIn, signOut)

        case .resumeUnderLock:
            let gate = LockedGate(isFixed: isFixed)
            let waiter = Task.detached { await gate.wait() }
            async let opened: Void = gate.open()
            async let cancelled: Void = waiter.cancel()
            _ = await (opened, cancelled, waiter.value)

        case .callbackAfterSignOut:
            let session = QueueSession(isFixed: isFixed)
            session.refresh()
            session.signOut()
            await untilIdle()
            try require(session.currentToken == nil, "nobody is signed in")

        case .unorderedSaves:
            let session = QueueSession(isFixed: isFixed)
            session.saveInBackground("old")
            session.saveInBackground("new")
            await untilIdle()
            try require(session.currentToken == "new", "the last token is saved")

        case .staleTimeOut:
            let session = QueueSession(isFixed: isFixed)
            session.signIn("ann", lifetime: 10)
            try await Task.sleep(for: .seconds(5))
            session.signIn("bob", lifetime: 10)
            try await Task.sleep(for: .seconds(6))
            try require(session.currentToken == "bob", "a token lasts for its own lifetime")

        case .checkThenActOnQueue:
            let session = QueueSession(isFixed: isFixed)
            async let first = session.claimRefresh()
            async let second = session.claimRefresh()
            try await require([first, second] != [true, true], "one refresh")

        case .reentrantQueueActor:
            let counter = QueueCounter()
            async let first: Void = counter.addSlowly(isFixed: isFixed)
            async let second: Void = counter.addSlowly(isFixed: isFixed)
            _ = await (first, second)
            try await require(counter.count == 2, "both attempts are counted")

        case .queueOrder:
            let tokens = DispatchQueue(label: "tokens")
            let profile = DispatchQueue(label: "profile")
            async let signIn: Void = tokens.sync { profile.sync {} }
            async let signOut: Void = profile.sync { isFixed ? tokens.async {} : tokens.sync {} }
            _ = await (signIn, signOut)
        }
    }
}
