/// A description of work that yields actions. Nothing happens until ``Store/run(_:)`` starts it.
public struct Effect<Action> {
    /// Dispatches an action, unless the effect has been cancelled or has finished.
    public typealias Send = @MainActor (Action) -> Void

    @usableFromInline
    enum Operation {
        case send(Action)
        case delay(Duration, Action)
        case run(@MainActor (@escaping Send) async -> Void, Deadline?)
        case listen(@MainActor (@escaping Send) async -> Void)
        case cancel(EffectID)
    }

    @usableFromInline
    struct Deadline {
        @usableFromInline let limit: Duration
        @usableFromInline let action: @MainActor () -> Action?

        @inlinable
        init(limit: Duration, action: @escaping @MainActor () -> Action?) {
            self.limit = limit
            self.action = action
        }
    }

    @usableFromInline
    struct Part {
        @usableFromInline var operation: Operation
        @usableFromInline var traits: EffectTraits

        @inlinable
        init(operation: Operation, traits: EffectTraits = .none) {
            self.operation = operation
            self.traits = traits
        }
    }

    /// `nil` for no effect, the usual case, because that costs no reference counting.
    @usableFromInline let parts: [Part]?

    @inlinable
    init(parts: [Part]?) {
        self.parts = parts
    }

    @inlinable
    init(_ operation: Operation) {
        parts = [Part(operation: operation)]
    }

    /// Does nothing.
    @inlinable public static var none: Effect { Effect(parts: nil) }

    /// Dispatches `action` as soon as the current one is done.
    @inlinable
    public static func send(_ action: Action) -> Effect {
        Effect(.send(action))
    }

    /// Dispatches `action` when `delay` has passed on the store's clock.
    @inlinable
    public static func send(_ action: Action, after delay: Duration) -> Effect {
        Effect(.delay(delay, action))
    }

    /// Runs asynchronous work, which may send any number of actions.
    ///
    /// Work that outlasts `timeout` on the store's clock is cancelled. Time during which the
    /// process was stopped does not count.
    @inlinable
    public static func run(
        timeout: Duration? = nil,
        _ work: @escaping @MainActor (_ send: @escaping Send) async -> Void
    ) -> Effect {
        Effect(.run(work, timeout.map { Deadline(limit: $0) { nil } }))
    }

    /// Runs asynchronous work that can fail, and sends the action that `catch` makes of its error.
    ///
    /// Work that outlasts `timeout` on the store's clock is cancelled, and fails with
    /// ``EffectError/timedOut``.
    @inlinable
    public static func run(
        timeout: Duration? = nil,
        _ work: @escaping @MainActor (_ send: @escaping Send) async throws -> Void,
        catch failure: @escaping @MainActor (any Error) -> Action
    ) -> Effect {
        let deadline = timeout.map { Deadline(limit: $0) { failure(EffectError.timedOut) } }
        let catchingWork: @MainActor (@escaping Send) async -> Void = { send in
            do {
                try await work(send)
            } catch {
                if !Task.isCancelled { send(failure(error)) }
            }
        }
        return Effect(.run(catchingWork, deadline))
    }

    /// Runs work that may never end, such as a `for await` over notifications.
    ///
    /// A clock does not wait for it, so it holds up neither virtual time nor other effects.
    public static func listen(
        _ work: @escaping @MainActor (_ send: @escaping Send) async -> Void
    ) -> Effect {
        Effect(.listen(work))
    }

    /// Starts all of `effects`, in order, without waiting for any.
    public static func merge(_ effects: Effect...) -> Effect {
        Effect(parts: effects.flatMap { $0.parts ?? [] })
    }

    /// Cancels whatever is running under `id`.
    @inlinable
    public static func cancel(_ id: EffectID) -> Effect {
        Effect(.cancel(id))
    }

    /// This effect under `id`, replacing whatever is running under it.
    @inlinable
    public func cancellable(id: EffectID) -> Effect {
        var named: [Part] = []
        named.reserveCapacity(1 + (parts?.count ?? 0))
        named.append(Part(operation: .cancel(id)))
        for var part in parts ?? [] {
            part.traits.ids.append(id)
            named.append(part)
        }
        return Effect(parts: named)
    }

    /// Work whose outcome must not be lost. Cancelling its id silences it, but lets it go on until
    /// it ends or times out. See ``CurrentEffect/isGivenUp``.
    package func runningToItsEnd() -> Effect {
        changingParts { if case .run = $0.operation { $0.traits.runsToItsEnd = true } }
    }

    /// A promise to the explorer: while this effect waits for its request, it keeps nothing to
    /// itself but `memory`. So two that differ only in what started them can be taken as the same.
    @inlinable
    package consuming func remembering(only memory: Int = 0) -> Effect {
        changingParts { $0.traits.memory = memory }
    }

    @inlinable
    consuming func changingParts(_ change: (inout Part) -> Void) -> Effect {
        var parts = (consume self).parts ?? []
        for index in parts.indices {
            change(&parts[index])
        }
        return Effect(parts: parts)
    }
}

/// What is said of a part of an effect, besides what it does.
@usableFromInline
package struct EffectTraits: Hashable, Sendable {
    @usableFromInline static var none: EffectTraits { EffectTraits() }

    @usableFromInline var ids: [EffectID] = []
    @usableFromInline var runsToItsEnd = false
    /// See ``Effect/remembering(only:)``.
    @usableFromInline package var memory: Int?
}

/// A failure that comes from running an effect, not from its work.
public enum EffectError: Error, Hashable {
    /// The effect outlasted its time-out.
    case timedOut
    /// A child task of an effect tried to wait on a virtual clock, which counts whole effects.
    /// Use ``Effect/merge(_:)`` instead of `async let` or a task group.
    case parkedInChildTask
}
