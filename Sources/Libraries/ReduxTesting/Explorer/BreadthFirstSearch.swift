import Redux

/// One run of an ``Explorer``.
///
/// A running effect cannot be copied, so there is no way back from a step. To try the next one, the
/// search builds a fresh app and replays the path. Most moves change nothing in most states, and
/// after such a move the same app serves for the next step.
@MainActor
final class BreadthFirstSearch<App: Explorable> {
    typealias Step = Explorer<App>.Step
    private typealias Verdict = Exploration<Step>.Verdict

    private struct Ending: Error {
        /// It is `nil` if a limit was met.
        let verdict: Verdict?
    }

    /// Whether an app that is not trusted has served for a second step.
    private(set) var didReuseApp = false
    /// Whether the search ended because a replay differed from the first time.
    private(set) var didReplayDiffer = false

    /// Whether it ended for a cause that has nothing to do with one path.
    private(set) var wasCutShort = false

    private let reusesApps: Bool
    private let explorer: Explorer<App>
    private let faultLimit: Int
    private let stateLimit: Int?
    private var keys = StateKeys<App>()
    private var lateWork = LateWorkDetector<App>()
    /// The fewest faults with which each state has been reached.
    private var seen: [StateKeys<App>.Key: Int] = [:]
    /// Trusted apps that have just reached a node of the frontier. Each saves one replay.
    private var waitingApps: [ObjectIdentifier: AppInstance<App>] = [:]
    private var stubAnswers: [Fingerprint: Fingerprint] = [:]
    private var frontier: [PathNode<App>] = []
    private var unmetRules: [Rule<App>]
    private var isStrict = true
    /// False if the app has a retain cycle from its launch, because a leak then says nothing about
    /// one step.
    private var checksForLeaks = true

    init(_ explorer: Explorer<App>, faultLimit: Int, stateLimit: Int?, reusesApps: Bool) {
        self.reusesApps = reusesApps
        self.explorer = explorer
        self.faultLimit = faultLimit
        self.stateLimit = stateLimit
        unmetRules = explorer.rules.filter { $0.scope == .sometimes }
    }

    func run(to depthLimit: Int?, progress: (Int, Int) -> Void) async -> Exploration<Step> {
        var depth = 0
        var verdict: Verdict?
        var isExhausted = false
        do {
            var instance = Optional(AppInstance(explorer))
            isStrict = instance?.scheduler.isStrict == true
            try await visit(PathNode(), in: &instance)
            while depth < depthLimit ?? 200, !frontier.isEmpty {
                for (index, node) in exchange(&frontier, with: []).enumerated() {
                    progress(depth + 1, seen.count)
                    if index % 128 == 0 { await letMainQueueRun(rounds: 1) }
                    if Task.isCancelled { throw Ending(verdict: nil) }
                    try await expand(node)
                }
                depth += 1
            }
            isExhausted = frontier.isEmpty
            if !isExhausted, depthLimit == nil { throw cutShort(.unending) }
        } catch {
            verdict = (error as? Ending)?.verdict
        }
        for instance in waitingApps.values {
            await instance.end()
        }
        // A cancelled task does not wait for the app, so nothing that it has seen can be believed.
        if Task.isCancelled { verdict = cutShort(.cancelled).verdict }
        if let path = await lateWork.finish(waiting: verdict == nil), verdict == nil {
            verdict = .stuck(reason: StuckReason.outsideWork.message, path: path)
            depth = min(depth, max(path.count - 1, 0))
        }
        return Exploration(
            verdict: verdict
                ?? (unmetRules.isEmpty ? .passed : .neverHeld(rules: unmetRules.map(\.name))),
            stateCount: seen.count, depth: depth,
            isComplete: verdict == nil && isExhausted && isStrict)
    }

    /// Tries each step that can follow a path.
    private func expand(_ node: PathNode<App>) async throws {
        let lineage = node.lineage
        var instance = waitingApps.removeValue(forKey: ObjectIdentifier(node))
        if instance == nil { instance = await replay(lineage) }
        if let reason = instance.flatMap({ mismatch(of: $0, with: node) }) {
            await instance?.end()
            didReplayDiffer = true
            throw stuck(reason, at: node)
        }
        node.nextSteps = instance?.nextSteps ?? []
        for (index, choice) in node.nextSteps.enumerated()
        where node.faults + choice.faults <= faultLimit {
            if instance == nil { instance = await replay(lineage) }
            try await visit(PathNode(taking: index, after: node), in: &instance)
        }
        try await discard(&instance, at: node)
    }

    private func replay(_ lineage: [PathNode<App>]) async -> AppInstance<App> {
        let instance = AppInstance(explorer)
        for node in lineage {
            await instance.take(node.lastStep, mayLeaveMainQueueWork: node.leavesMainQueueWork)
        }
        return instance
    }

    /// How an app that has replayed a path differs from the one that first took it.
    private func mismatch(of instance: AppInstance<App>, with node: PathNode<App>) -> StuckReason? {
        guard instance.needsWatching else { return nil }
        if instance.nextSteps.count != node.nextSteps.count { return .divergence }
        let isUnsteady = faultLimit < .max && instance.app.situation != node.state?.key.situation
        return isUnsteady ? .unsteadySituation : nil
    }

    /// Takes a path's last step, and looks at what comes of it. Afterwards `slot` still has the app
    /// only if the step left that as it was.
    private func visit(_ node: PathNode<App>, in slot: inout AppInstance<App>?) async throws {
        var hasRoom = true
        var isReusable = false
        var watchesForLateWork = false
        if let instance = slot {
            let question = instance.question(answeredBy: node.lastStep)
            node.leavesMainQueueWork = await instance.take(node.lastStep)
            if let question, let answer = question.stub.lastAnswer,
                !stubAnswers.agree(with: answer, to: Fingerprint(question.content))
            {
                await instance.end()
                throw stuck(.unsteadyStub(question.stub.name), at: node)
            }
            let isIdle =
                !node.leavesMainQueueWork && instance.wasStepIdle(since: node.parent?.state)
            if isIdle, !instance.needsWatching { return }
            if let failure = instance.failure(at: node.path) {
                await instance.end()
                throw await confirmed(failure, at: node)
            }
            isReusable = isIdle && reusesApps
            hasRoom = isReusable || enqueueIfNew(node, reachedBy: instance)
            watchesForLateWork =
                instance.needsWatching && isStrict
                && lateWork.wants(node.lastStep, causing: instance.scheduler.actions)
        }
        if frontier.last === node, slot?.needsWatching == false, waitingApps.count < 2000 {
            waitingApps[ObjectIdentifier(node)] = slot.take()
        }
        if isReusable, !watchesForLateWork {
            didReuseApp = true
            return
        }
        try await discard(&slot, at: node)
        guard hasRoom else { throw stateLimit == nil ? cutShort(.unending) : Ending(verdict: nil) }
        if watchesForLateWork {
            let instance = await replay(node.lineage)
            await instance.finishStep()
            lateWork.add(instance, at: node.path)
        }
    }

    /// Ends an app, and throws if that shows work that the explorer cannot see.
    private func discard(_ slot: inout AppInstance<App>?, at node: PathNode<App>) async throws {
        weak var clock: EffectClock?
        if let instance = slot.take() {
            if instance.needsWatching, isStrict, checksForLeaks { clock = instance.scheduler.clock }
            if let reason = await instance.end() { throw stuck(reason, at: node) }
        }
        // Everything in the app holds the clock, so whatever holds any of it keeps that alive.
        for _ in 0..<10 where clock != nil {
            await letMainQueueRun(rounds: 3)
        }
        guard clock != nil else { return }
        // Only the app that has done nothing but launch is ended while its node waits in the frontier.
        guard node.parent == nil, frontier.first === node else { throw stuck(.leak, at: node) }
        checksForLeaks = false
    }

    /// Queues the path if its end is new, or has fewer faults. Returns `false` at the state limit.
    private func enqueueIfNew(_ node: PathNode<App>, reachedBy instance: AppInstance<App>) -> Bool {
        unmetRules.removeAll { $0.holds(instance.app) }
        let state = keys.identify(instance, at: node)
        // With no budget, the faults on the way make no difference.
        let faults = faultLimit == .max ? 0 : node.faults
        let fewest = seen[state.key]
        guard faults < fewest ?? .max else { return true }
        guard fewest != nil || seen.count < stateLimit ?? 1_000_000 else { return false }
        seen[state.key] = faults
        node.state = state
        // The steps are kept to notice if a fresh app offers others here.
        if instance.needsWatching { node.nextSteps = instance.nextSteps }
        frontier.append(node)
        return true
    }

    /// A counterexample is reported only if a fresh app shows it too.
    private func confirmed(_ failure: Verdict, at node: PathNode<App>) async -> Ending {
        guard case .broken(let rule, let path) = failure else { return Ending(verdict: failure) }
        switch await explorer.replay(path).verdict {
        case .broken(rule, let again) where again.count == path.count:
            return Ending(verdict: failure)
        case .stuck(let reason, let path) where reason != StuckReason.impossibleStep.message:
            return Ending(verdict: .stuck(reason: reason, path: path))
        default:
            return stuck(.divergence, at: node)
        }
    }

    private func cutShort(_ reason: StuckReason) -> Ending {
        wasCutShort = true
        return Ending(verdict: .stuck(reason: reason.message, path: []))
    }

    private func stuck(_ reason: StuckReason, at node: PathNode<App>) -> Ending {
        Ending(verdict: .stuck(reason: reason.message, path: node.path))
    }
}

extension [Fingerprint: Fingerprint] {
    /// Notes an answer, and returns whether any earlier one to the same question was the same.
    fileprivate mutating func agree(with answer: Any, to question: Fingerprint) -> Bool {
        let fingerprint = Fingerprint(answer)
        // What equals not even itself, such as a closure, cannot be compared.
        return fingerprint != Fingerprint(answer)
            || [nil, fingerprint].contains(updateValue(fingerprint, forKey: question))
    }
}
