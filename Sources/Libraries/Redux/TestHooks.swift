/// The one way in which test support watches and steers the stores on a clock.
///
/// A clock has no hooks unless a test sets them, and it holds them weakly.
@MainActor
@usableFromInline
package protocol TestHooks: AnyObject {
    func observe(_ event: TestEvent)

    /// Whether the hooks take over the turns of the clock's effects, by the two methods below. They
    /// then judge for themselves when a turn has ended, and so child tasks may park too.
    var schedulesEffects: Bool { get }

    /// Calls `resume` when it is the turn of `effect`.
    func schedule(_ effect: RunningEffect, resume: @escaping @MainActor () -> Void)

    /// Returns when every effect has finished or parked.
    func settle() async
}

@usableFromInline
package enum TestEvent {
    /// A store is about to pass this action to its middleware.
    case action(Any)
    /// Every task that is started from here on will hold this origin for as long as it lives.
    case taskOrigin(TaskOrigin)
    /// A task that the clock does not count has tried to park on it.
    case untrackedTaskParked
    /// A request has been sent to this fake.
    case request(to: AnyObject)
}
