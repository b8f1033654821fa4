import Redux
import ReduxSupport

/// Fills a ``StateGraph`` in, by trying steps on real apps. It knows nothing of the order of the search.
///
/// A running effect cannot be copied, so there is no way back from a step. But most states lead on to
/// others, so one app, the *walker*, tries step after step, and follows known steps to untried ones.
/// Only when none is near does a fresh app replay a path from the launch.
///
/// The walker is always the app that was launched last, since apps may share an `Authorizer`.
@MainActor
final class GraphBuilder<App: Explorable> {
    typealias Step = Explorer<App>.Step

    /// When an app goes on after it has tried a step. Each case trusts the situation less than the last.
    enum Reuse {
        case always, afterIdleSteps, never
    }

    struct Stuck: Error {
        let reason: StuckReason
        let path: [Step]
    }

    /// A fake remembers the requests that were given up, so a very old app is slow.
    private static var longestWalk: Int { 300 }

    let graph: StateGraph
    /// The *sometimes* rules that have not held yet.
    private(set) var unmetRules: [Rule<App>]
    private(set) var didReuseApp = false
    /// Whether an app was not in the state that its path had led to before.
    private(set) var didReplayDiffer = false
    /// Whether work that cannot be seen would have ended the search.
    private(set) var isStrict = true

    private let explorer: Explorer<App>
    private let reuse: Reuse
    private let states: KnownStates<App>
    private var walker: Walker<App>?
    private let unseenWork: UnseenWorkDetector<App>
    private var stubAnswers: [Fingerprint: Fingerprint] = [:]
    private var stepCount = 0

    init(_ explorer: Explorer<App>, faultLimit: Int, reuse: Reuse) {
        self.explorer = explorer
        self.reuse = reuse
        graph = StateGraph(faultLimit: faultLimit)
        states = KnownStates(explorer, graph: graph)
        unseenWork = UnseenWorkDetector(states)
        unmetRules = explorer.rules.filter { $0.scope == .sometimes }
    }

    /// Tries every step at the end of `path`, and any others that the walker comes by.
    func trySteps(after path: GraphPath) async throws {
        // If the situation is not trusted, what another path found here may not hold for this one.
        if reuse != .always {
            try await endWalker()
            graph.forgetSteps(from: path.state)
        }
        while graph.isOpen(path.state) {
            stepCount += 1
            if stepCount % 1000 == 0 { await letMainQueueRun(rounds: 1) }
            if Task.isCancelled { throw Stuck(reason: .cancelled, path: []) }
            if let route = walker.flatMap({ graph.route(from: $0.state) }) {
                didReuseApp = true
                try await follow(route)
            } else {
                try await endWalker()
                walker = Walker(states)
                // Work that takes longer shows in the apps that are watched, and ends this kind of search.
                if reuse == .always { walker?.instance.quietRounds = 2 }
                try await follow(path.steps)
            }
            try await tryStep()
        }
    }

    /// Ends every app. If the search has gone well so far, it first gives late work time to show.
    func finish(isWaitingForLateWork: Bool) async -> Stuck? {
        var stuck: Stuck?
        do { try await endWalker() } catch { stuck = error as? Stuck }
        let late = await unseenWork.finish(waiting: isWaitingForLateWork && stuck == nil)
        return stuck ?? late
    }

    /// A counterexample is reported only if a fresh app shows it too, at its last step and no sooner.
    func confirm(_ steps: [Int]) async throws -> (rule: String, path: [Step], state: String) {
        let walker = Walker(states)
        let instance = walker.instance
        for step in steps where walker.steps.isEmpty || instance.failure(at: []) == nil {
            await walker.try(step)
        }
        let finding = instance.scheduler.finding
        let rule = walker.steps == steps ? explorer.brokenRule(in: instance.app) : nil
        let state = spelling(of: instance.app.store.state)
        await instance.end()
        guard let rule, finding == nil else {
            throw Stuck(reason: finding ?? .divergence, path: walker.path)
        }
        return (rule.name, walker.path, state)
    }

    private func follow(_ steps: [Int]) async throws {
        guard let walker, !steps.isEmpty else { return }
        await walker.follow(steps)
        if let reason = walker.mismatch(comparingEffects: reuse == .always) {
            didReplayDiffer = true
            throw Stuck(reason: reason, path: walker.path)
        }
    }

    private func tryStep() async throws {
        guard let origin = walker?.state, let step = graph.untriedStep(from: origin),
            let outcome = try await outcome(of: step)
        else { return }
        graph.record(outcome, ofStep: step, from: origin)
        guard outcome != .breaksRule else {
            await walker.take()?.instance.end()
            return
        }
        if isStrict, let steps = walker.flatMap({ unseenWork.wantsToWatch($0) ? $0.steps : nil }) {
            try await endWalker()
            await unseenWork.watch(after: steps)
        } else if !mayGoOn(wasIdle: outcome == .leadsTo(origin) && walker?.wasIdle == true) {
            try await endWalker()
        }
    }

    private func outcome(of step: Int) async throws -> StateGraph.Outcome? {
        guard let walker else { return nil }
        let instance = walker.instance
        await walker.try(step)
        isStrict = instance.scheduler.isStrict
        if walker.wasIdle, !instance.needsWatching { return .leadsTo(walker.state) }
        if let question = instance.question, let answer = question.stub.lastAnswer,
            !stubAnswers.agree(with: answer, to: Fingerprint(question.content))
        {
            throw Stuck(reason: .unsteadyStub(question.stub.name), path: walker.path)
        }
        if let reason = instance.scheduler.finding {
            throw Stuck(reason: reason, path: walker.path)
        }
        let isBroken = explorer.brokenRule(in: instance.app) != nil
        unmetRules.removeAll { $0.holds(instance.app) }
        let outcome: StateGraph.Outcome = isBroken ? .breaksRule : .leadsTo(walker.findState())
        if instance.didReadIgnoredCount { throw Stuck(reason: .readRequestCount, path: []) }
        return outcome
    }

    private func mayGoOn(wasIdle: Bool) -> Bool {
        switch reuse {
        case .always: walker?.steps.count ?? 0 < Self.longestWalk
        case .afterIdleSteps: wasIdle
        case .never: false
        }
    }

    private func endWalker() async throws {
        var ending = walker.take()
        try await unseenWork.end(&ending)
    }
}

extension [Fingerprint: Fingerprint] {
    /// Notes an answer, and returns whether any earlier one to the same question was the same.
    fileprivate mutating func agree(with answer: Any, to question: Fingerprint) -> Bool {
        let fingerprint = Fingerprint(answer)
        // An answer that holds a closure never equals itself, so it is not compared.
        return fingerprint != Fingerprint(answer)
            || [nil, fingerprint].contains(updateValue(fingerprint, forKey: question))
    }
}
