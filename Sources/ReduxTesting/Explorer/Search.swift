import Redux

/// One breadth-first run of an ``Explorer``.
@MainActor
final class Search<App: Explorable> {
    typealias Step = Explorer<App>.Step
    private typealias Verdict = Exploration<Step>.Verdict

    private struct Node {
        let path: [Step]
        let nextSteps: [Step]
    }

    private struct Key: Hashable {
        let situation: App.Situation
        let effects: [EffectSummary: Int]
        let delays: [Duration]
    }

    let watchdog: Watchdog
    private let explorer: Explorer<App>
    private let stateLimit: Int
    private var seen: Set<Key> = []
    private var frontier: [Node] = []
    private var unmetRules: [Rule<App>]
    private var isLooping: Bool = false

    init(_ explorer: Explorer<App>, stateLimit: Int) {
        self.explorer = explorer
        self.stateLimit = stateLimit
        watchdog = Watchdog(limit: explorer.timeLimit)
        unmetRules = explorer.rules.filter { $0.scope == .sometimes }
    }

    func run(to depthLimit: Int, progress: (Int, Int) -> Void) async -> Exploration<Step> {
        var depth = 0
        if let failure = await visit([]) { return result(failure, depth: depth) }
        while depth < depthLimit, !frontier.isEmpty {
            let nodes = frontier
            frontier = []
            for node in nodes {
                progress(depth + 1, seen.count)
                for step in node.nextSteps {
                    guard seen.count < stateLimit, !Task.isCancelled else {
                        return result(verdictSoFar, depth: depth)
                    }
                    if let failure = await visit(node.path + [step]) {
                        return result(failure, depth: depth)
                    }
                }
            }
            depth += 1
        }
        return result(verdictSoFar, depth: depth, isComplete: frontier.isEmpty)
    }

    private var verdictSoFar: Verdict {
        unmetRules.isEmpty ? .passed : .neverHeld(rules: unmetRules.map(\.name))
    }

    private func result(
        _ verdict: Verdict,
        depth: Int,
        isComplete: Bool = false
    ) -> Exploration<Step> {
        Exploration(verdict: verdict, stateCount: seen.count, depth: depth, isComplete: isComplete)
    }

    /// Replays `path` on a fresh app, and returns the failure at its end, if any.
    private func visit(_ path: [Step]) async -> Verdict? {
        let clock = EffectClock.virtual()
        watchdog.clock = clock
        let app = explorer.makeApp(clock)
        app.store.onEndlessLoop = { [weak self] _ in self?.isLooping = true }
        await clock.settle()
        for step in path {
            await app.take(step)
        }
        let failure = inspect(app, at: path)
        // Parked effects would outlive the app otherwise.
        app.store.cancelEffects()
        await clock.settle()
        return failure
    }

    private func inspect(_ app: App, at path: [Step]) -> Verdict? {
        let clock = app.store.clock
        if clock !== watchdog.clock {
            return .stuck(reason: "The store must use the clock that it is given.", path: path)
        }
        if clock.turns.isAbandoned { return .stuck(reason: watchdog.explanation, path: path) }
        if isLooping { return .stuck(reason: "Stopped an endless loop of actions.", path: path) }
        if let rule = explorer.rules.first(where: { $0.scope == .always && !$0.holds(app) }) {
            return .broken(rule: rule.name, path: path)
        }
        unmetRules.removeAll { $0.holds(app) }

        let delays = clock.pendingDelays
        let effects = Dictionary(app.store.runningEffects.map { ($0, 1) }, uniquingKeysWith: +)
        let key = Key(situation: app.situation, effects: effects, delays: delays)
        if seen.insert(key).inserted {
            let steps =
                app.moves.map(Step.move) + app.answers.map(Step.answer)
                + delays.prefix(1).map(Step.wait)
            frontier.append(Node(path: path, nextSteps: steps))
        }
        return nil
    }
}

extension Explorable {
    /// Takes one step, and lets everything that it causes at once happen.
    package func take(_ step: ExplorationStep<Move, Answer>) async {
        var delay = Duration.zero
        switch step {
        case .move(let move): make(move)
        case .answer(let answer): deliver(answer)
        case .wait(let duration): delay = duration
        }
        await store.clock.advance(by: delay)
    }
}
