/// Watches a virtual clock for tasks that it does not count. Only test support sets one.
@MainActor
package final class Lookout {
    private struct Sighting {
        weak var trace: Trace?
    }

    /// Whether a task that is not counted has tried to park.
    package internal(set) var hasSeenStrayPark = false
    /// Whether an action has come from neither an effect nor a watched call.
    package private(set) var hasSeenOutsideAction = false
    /// Each fake's desk that has had a request, and whether it answered one without being told to.
    package var calledDesks: [(id: ObjectIdentifier, name: String, isHeld: Bool)] = []
    private var sightings: [Sighting] = []

    package init() {}

    /// Whether a `Task {}` has outlived the effect or the call that started it. It holds a copy of
    /// that one's trace for exactly as long as it lives.
    package var hasStrayTask: Bool {
        sightings.removeAll { $0.trace == nil }
        return sightings.contains { $0.trace.map { $0.job?.hasTask != true } ?? false }
    }

    /// Call it during each dispatch. On a busy machine a real timer can fire in the middle of a step,
    /// and only this tells its action from the step's own.
    package func noteAction() {
        if Trace.current == nil { hasSeenOutsideAction = true }
    }

    /// Runs `body`, and keeps track of any task that it starts.
    package func watch<Value>(_ body: () -> Value) -> Value {
        Trace.$current.withValue(trace(for: nil), operation: body)
    }

    package func watchAll(during body: () async -> Void) async {
        await Trace.$current.withValue(trace(for: nil), operation: body)
    }

    func trace(for job: Job?) -> Trace {
        let trace = Trace(job: job)
        sightings.append(Sighting(trace: trace))
        return trace
    }
}
