import Redux

/// One breadth-first run of an ``Explorer``.
@MainActor
final class Search<App: Explorable> {
    typealias Step = Explorer<App>.Step
    private typealias Verdict = Exploration<Step>.Verdict

    private enum Finding {
        case situation(Trial<App>.Key, path: [Step])
        case failure(Verdict)
    }

    /// Waking an effect takes a trip through another thread. Paths that run side by side share it.
    private static var batchSize: Int { 128 }

    let watchdog: Watchdog
    private let explorer: Explorer<App>
    private let stateLimit: Int
    private var seen: Set<Trial<App>.Key> = []
    private var frontier: [[Step]] = []
    private var unmetRules: [Rule<App>]

    init(_ explorer: Explorer<App>, stateLimit: Int) {
        self.explorer = explorer
        self.stateLimit = stateLimit
        watchdog = Watchdog(limit: explorer.timeLimit)
        unmetRules = explorer.rules.filter { $0.scope == .sometimes }
    }

    func run(to depthLimit: Int, progress: (Int, Int) -> Void) async -> Exploration<Step> {
        let start = await Trial(explorer, following: [], watchdog: watchdog)
        var ending = absorb([inspect(start, at: [])])
        await start.end()

        var depth = 0
        while ending == nil, depth < depthLimit, !frontier.isEmpty {
            var paths = frontier[...]
            frontier = []
            while ending == nil, !paths.isEmpty {
                progress(depth + 1, seen.count)
                ending = await absorb(expand(paths.prefix(Self.batchSize)))
                paths = paths.dropFirst(Self.batchSize)
            }
            if ending == nil { depth += 1 }
        }
        return Exploration(
            verdict: ending ?? verdictSoFar, stateCount: seen.count, depth: depth,
            isComplete: ending == nil && frontier.isEmpty)
    }

    private var verdictSoFar: Verdict {
        unmetRules.isEmpty ? .passed : .neverHeld(rules: unmetRules.map(\.name))
    }

    /// Queues the new situations, and returns a verdict if the search must end here.
    private func absorb(_ findings: [Finding]) -> Verdict? {
        for finding in findings {
            switch finding {
            case .failure(let verdict):
                return verdict
            case .situation(let key, let path):
                guard seen.count < stateLimit || seen.contains(key) else { return verdictSoFar }
                if seen.insert(key).inserted { frontier.append(path) }
            }
        }
        return Task.isCancelled ? verdictSoFar : nil
    }

    /// The findings are in the order of the paths, whichever finishes first.
    private func expand(_ paths: ArraySlice<[Step]>) async -> [Finding] {
        var findings = [[Finding]](repeating: [], count: paths.count)
        let tasks = paths.enumerated().map { index, path in
            Task {
                let found = await expand(path)
                findings[index] = found
            }
        }
        for task in tasks {
            await task.value
        }
        return Array(findings.joined())
    }

    /// Tries each step that can follow `path`.
    private func expand(_ path: [Step]) async -> [Finding] {
        var trial = await Trial(explorer, following: path, watchdog: watchdog)
        let (origin, steps) = (trial.key, trial.nextSteps)
        var (findings, hasMoved) = ([Finding](), false)
        for step in steps {
            if hasMoved {
                await trial.end()
                trial = await Trial(explorer, following: path, watchdog: watchdog)
            }
            hasMoved = await trial.take(step)
            let finding = inspect(trial, at: path + [step])
            guard case .situation(let key, _) = finding else {
                findings.append(finding)
                break
            }
            // Many moves do nothing, and then the same app can take the next step.
            guard hasMoved || key != origin else { continue }
            hasMoved = true
            if !seen.contains(key) { findings.append(finding) }
        }
        await trial.end()
        return findings
    }

    private func inspect(_ trial: Trial<App>, at path: [Step]) -> Finding {
        if let reason = trial.obstruction { return .failure(.stuck(reason: reason, path: path)) }
        if let rule = explorer.rules.first(where: { $0.scope == .always && !$0.holds(trial.app) }) {
            return .failure(.broken(rule: rule.name, path: path))
        }
        unmetRules.removeAll { $0.holds(trial.app) }
        return .situation(trial.key, path: path)
    }
}
