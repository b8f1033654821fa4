import Dispatch
import Redux

/// Keeps some apps alive and idle during a search, to see whether anything acts on them.
///
/// That is the only sign of a detached task, a queue or a real timer that holds its app weakly.
@MainActor
struct LateWorkDetector<App: Explorable> {
    typealias Step = Explorer<App>.Step

    private var watched:
        [(instance: AppInstance<App>, path: [Step], activity: AppInstance<App>.Activity)] = []
    private var kinds: Set<String> = []
    private var deadline = DispatchTime.now()

    /// Whether to watch what follows a step: each of the first few hundred, then each new kind.
    mutating func wants(_ step: Step?, causing actions: [Any]) -> Bool {
        guard watched.count >= 300 else { return true }
        guard watched.count < 1000 else { return false }
        let names = actions.map { "\($0)".prefix { $0 != "(" } }
        let move = if case .move(let move) = step { "\(move)" } else { "" }
        return kinds.insert(move + names.joined(separator: " ")).inserted
    }

    mutating func add(_ instance: AppInstance<App>, at path: [Step]) {
        watched.append((instance, path, instance.activity))
        deadline = .now() + .milliseconds(100)
    }

    /// Ends the apps, and returns the shortest path after which something acted on one.
    func finish(waiting waits: Bool) async -> [Step]? {
        if waits, !watched.isEmpty {
            // The wait is for a timer that is still to come, so that all earlier ones have fired
            // by then, however busy the machine is.
            let end = max(deadline, .now() + .milliseconds(10))
            await withCheckedContinuation { continuation in
                DispatchQueue.main.asyncAfter(deadline: end) { continuation.resume() }
            }
            await letMainQueueRun(rounds: 10)
        }
        let disturbed = watched.first { instance, _, activity in
            !instance.isUnchanged(since: activity)
                || instance.scheduler.finding != nil
        }
        for (instance, _, _) in watched {
            await instance.end()
        }
        return disturbed?.path
    }
}
