import Redux

/// One breadth-first run of an ``Explorer``.
@MainActor
final class Search<App: Explorable> {
    typealias Step = Explorer<App>.Step
    private typealias Verdict = Exploration<Step>.Verdict

    private struct Ending: Error {
        /// `nil` if a limit was met.
        let verdict: Verdict?
    }

    private let explorer: Explorer<App>
    private let faultLimit: Int
    private let stateLimit: Int
    private var moments = Moments<App>()
    private var stakeout = Stakeout<App>()
    /// The fewest faults with which each moment has been reached.
    private var seen: [Moments<App>.Key: Int] = [:]
    private var frontier: [Route<App>] = []
    private var unmetRules: [Rule<App>]
    private var isStrict = true
    /// Not if even an app that has done nothing is never freed.
    private var leaksAreTelling = true

    init(_ explorer: Explorer<App>, faultLimit: Int, stateLimit: Int) {
        self.explorer = explorer
        self.faultLimit = faultLimit
        self.stateLimit = stateLimit
        unmetRules = explorer.rules.filter { $0.scope == .sometimes }
    }

    func run(to depthLimit: Int, progress: (Int, Int) -> Void) async -> Exploration<Step> {
        var (depth, verdict, isExhausted) = (0, Verdict?.none, false)
        do {
            var trial = Optional(Trial(explorer))
            isStrict = trial?.conductor.isStrict == true
            try await visit(Route(), in: &trial)
            while depth < depthLimit, !frontier.isEmpty {
                let routes = frontier
                frontier = []
                for (index, route) in routes.enumerated() {
                    if index % 128 == 0 {
                        progress(depth + 1, seen.count)
                        await System.letMainQueueRun(rounds: 1)
                    }
                    if Task.isCancelled { throw Ending(verdict: nil) }
                    try await expand(route)
                }
                depth += 1
            }
            isExhausted = frontier.isEmpty
        } catch {
            verdict = (error as? Ending)?.verdict
        }
        if let path = await stakeout.close(waiting: verdict == nil), verdict == nil {
            verdict = .stuck(reason: Obstruction.outsideWork.reason, path: path)
            depth = min(depth, max(path.count - 1, 0))
        }
        return Exploration(
            verdict: verdict
                ?? (unmetRules.isEmpty ? .passed : .neverHeld(rules: unmetRules.map(\.name))),
            stateCount: seen.count, depth: depth,
            isComplete: verdict == nil && isExhausted && isStrict)
    }

    /// Tries each step that can follow a path.
    private func expand(_ route: Route<App>) async throws {
        let legs = route.legs
        var trial = await Optional(follow(legs))
        let steps = trial?.nextSteps ?? []
        guard trial?.needsWatching == false || steps.count == route.nextSteps.count else {
            await trial?.end()
            throw stuck(.divergence, at: route)
        }
        if faultLimit < .max, trial?.needsWatching == true,
            trial?.app.situation != route.moment?.key.situation
        {
            await trial?.end()
            throw stuck(.unsteadySituation, at: route)
        }
        route.nextSteps = steps
        for index in steps.indices {
            let next = Route(taking: index, after: route)
            guard next.faults <= faultLimit else { continue }
            if trial == nil { trial = await follow(legs) }
            trial?.markForRewinding()
            try await visit(next, in: &trial)
        }
        await trial?.end()
    }

    private func follow(_ legs: [Route<App>]) async -> Trial<App> {
        let trial = Trial(explorer)
        for leg in legs {
            await trial.take(leg.lastStep, mayLinger: leg.lingers)
        }
        return trial
    }

    /// Takes a path's last step, and looks at what comes of it. Afterwards `slot` has an app only
    /// if that is back where it was.
    private func visit(_ route: Route<App>, in slot: inout Trial<App>?) async throws {
        weak var clock: EffectClock?
        var needsStakeout = false
        if let trial = slot.take() {
            route.lingers = await trial.take(route.lastStep)
            if trial.wasStepIdle {
                slot = trial
                return
            }
            if let failure = trial.failure(at: route.path) {
                await trial.end()
                throw await confirmed(failure, at: route)
            }
            let hasRoom = note(trial, at: route)
            if hasRoom, await trial.rewind() {
                slot = trial
                return
            }
            if trial.needsWatching, isStrict {
                needsStakeout = stakeout.wants(route.lastStep, causing: trial.actions)
                if leaksAreTelling { clock = trial.conductor.clock }
            }
            if let obstruction = await trial.end() { throw stuck(obstruction, at: route) }
            guard hasRoom else { throw Ending(verdict: nil) }
        }
        // Everything in the app holds the clock, so whatever holds any of it keeps that alive.
        for _ in 0..<10 where clock != nil {
            await System.letMainQueueRun(rounds: 3)
        }
        if clock != nil {
            guard route.earlier == nil else { throw stuck(.leak, at: route) }
            leaksAreTelling = false
        }
        if needsStakeout {
            let trial = await follow(route.legs)
            await trial.finishStep()
            stakeout.add(trial, at: route.path)
        }
    }

    /// Queues the path if its end is new, or has fewer faults. Returns `false` at the state limit.
    private func note(_ trial: Trial<App>, at route: Route<App>) -> Bool {
        if !unmetRules.isEmpty { unmetRules.removeAll { $0.holds(trial.app) } }
        let moment = moments.identify(trial, afterStep: route.index, from: route.earlier?.moment)
        // With no budget, the faults on the way make no difference.
        let (faults, fewest) = (faultLimit == .max ? 0 : route.faults, seen[moment.key])
        guard faults < fewest ?? .max else { return true }
        guard fewest != nil || seen.count < stateLimit else { return false }
        seen[moment.key] = faults
        route.moment = moment
        // To notice if a fresh app offers others here.
        if trial.needsWatching { route.nextSteps = trial.nextSteps }
        frontier.append(route)
        return true
    }

    /// A counterexample is reported only if a fresh app shows it too.
    private func confirmed(_ failure: Verdict, at route: Route<App>) async -> Ending {
        guard case .broken(let rule, let path) = failure else { return Ending(verdict: failure) }
        switch await explorer.replay(path).verdict {
        case .broken(rule, let again) where again.count == path.count:
            return Ending(verdict: failure)
        case .stuck(let reason, let path) where reason != Obstruction.impossibleStep.reason:
            return Ending(verdict: .stuck(reason: reason, path: path))
        default: return stuck(.divergence, at: route)
        }
    }

    private func stuck(_ obstruction: Obstruction, at route: Route<App>) -> Ending {
        Ending(verdict: .stuck(reason: obstruction.reason, path: route.path))
    }
}
