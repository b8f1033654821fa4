/// A description of work that yields actions. Nothing happens until ``Store/run(_:)`` starts it.
///
/// ```swift
/// enum NewsAction { case loaded(String), failed }
///
/// func load(by fetch: @escaping @Sendable () async throws -> String) -> Effect<NewsAction> {
///     .run(timeout: .seconds(10)) { send in
///         try await send(.loaded(fetch()))
///     } catch: { _ in .failed }
///     .cancellable(id: "news")
/// }
/// ```
public struct Effect<Action> {
    /// Dispatches an action, unless the effect has been cancelled or has finished.
    public typealias Send = @MainActor (Action) -> Void

    enum Operation {
        case send(Action)
        case delay(Duration, Action)
        case run(@MainActor (@escaping Send) async -> Void, Deadline?)
        case listen(@MainActor (@escaping Send) async -> Void)
        case cancel(EffectID)
    }

    struct Deadline {
        let limit: Duration
        /// Makes the action to send when the limit has passed, if there is one.
        let action: @MainActor () -> Action?
    }

    struct Part {
        var operation: Operation
        var traits = EffectTraits()
    }

    /// The parts are `nil` for no effect. Most middleware returns none for most actions, and even an empty
    /// array of a generic type is slow to make.
    let parts: [Part]?

    init(parts: [Part]?) {
        self.parts = parts
    }

    private init(_ operation: Operation) {
        parts = [Part(operation: operation)]
    }

    /// Does nothing.
    public static var none: Effect { Effect(parts: nil) }

    /// Dispatches `action` as soon as the current one is done.
    public static func send(_ action: Action) -> Effect {
        Effect(.send(action))
    }

    /// Dispatches `action` when `delay` has passed on the store's clock.
    public static func send(_ action: Action, after delay: Duration) -> Effect {
        Effect(.delay(delay, action))
    }

    /// Runs asynchronous work, which may send any number of actions.
    ///
    /// Work that outlasts `timeout` on the store's clock is cancelled. Time during which the
    /// process was stopped does not count.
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
    public static func cancel(_ id: EffectID) -> Effect {
        Effect(.cancel(id))
    }

    /// This effect under `id`, replacing whatever is running under it.
    public func cancellable(id: EffectID) -> Effect {
        var parts = named(id).parts ?? []
        parts.insert(Part(operation: .cancel(id)), at: 0)
        return Effect(parts: parts)
    }

    /// This effect under `id`, beside whatever is running under it.
    package func named(_ id: EffectID) -> Effect {
        changingParts { $0.traits.ids.append(id) }
    }

    func changingParts(_ change: (inout Part) -> Void) -> Effect {
        var parts = parts ?? []
        for index in parts.indices {
            change(&parts[index])
        }
        return Effect(parts: parts)
    }
}

/// How a part of an effect can be cancelled.
package struct EffectTraits: Hashable, Sendable {
    package var ids: [EffectID] = []
    var runsToItsEnd = false
}

/// A failure that comes from running an effect, not from its work.
public enum EffectError: Error, Hashable {
    /// The effect outlasted its time-out.
    case timedOut
    /// A child task of an effect tried to wait on a virtual clock, which counts whole effects.
    /// Use ``Effect/merge(_:)`` instead of `async let` or a task group.
    case parkedInChildTask
}
