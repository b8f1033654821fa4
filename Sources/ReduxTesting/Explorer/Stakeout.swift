import Dispatch
import Redux

/// Keeps some apps alive and idle during a search, to see whether anything acts on them.
///
/// That is the only sign of a detached task, a queue or a real timer that holds its app weakly.
@MainActor
struct Stakeout<App: Explorable> {
    typealias Step = Explorer<App>.Step

    private var watched: [(trial: Trial<App>, path: [Step], signs: Trial<App>.SignsOfLife)] = []
    private var kinds: Set<String> = []
    private var deadline = DispatchTime.now()

    /// Whether to watch what follows a step: each of the first few hundred, then each new kind.
    mutating func wants(_ step: Step?, causing actions: [App.Action]) -> Bool {
        guard watched.count >= 300 else { return true }
        guard watched.count < 1000 else { return false }
        let names = actions.map { "\($0)".prefix { $0 != "(" } }
        let move = if case .move(let move) = step { "\(move)" } else { "" }
        return kinds.insert(move + names.joined(separator: " ")).inserted
    }

    mutating func add(_ trial: Trial<App>, at path: [Step]) {
        watched.append((trial, path, trial.signsOfLife))
        deadline = .now() + .milliseconds(100)
    }

    /// Ends the apps, and returns the shortest path after which something acted on one.
    func close(waiting waits: Bool) async -> [Step]? {
        if waits, !watched.isEmpty {
            // By a timer that is still to come, so that all earlier ones have fired, however late.
            let end = max(deadline, .now() + .milliseconds(10))
            await withCheckedContinuation { continuation in
                DispatchQueue.main.asyncAfter(deadline: end) { continuation.resume() }
            }
            await System.letMainQueueRun(rounds: 10)
        }
        let disturbed = watched.first { trial, _, signs in
            trial.signsOfLife != signs || trial.conductor.hasWork || trial.conductor.finding != nil
        }
        for (trial, _, _) in watched {
            await trial.end()
        }
        return disturbed?.path
    }
}
