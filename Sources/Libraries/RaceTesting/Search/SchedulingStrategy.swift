/// Decides what a run does wherever it has a choice. Option 0 is the job that has waited longest,
/// so always taking it is fair to all.
protocol SchedulingStrategy: AnyObject {
    /// Returns the index of the job to run, given the task of each.
    func chooseJob(among tasks: [Int]) -> Int
    func chooseValue(count: Int) -> Int
    /// Reports a step for which only one job was ready.
    func willRunAlone(_ task: Int)
}

extension SchedulingStrategy {
    func willRunAlone(_: Int) {}
}

/// Tries every sequence of choices, one in each run.
final class DepthFirstStrategy: SchedulingStrategy {
    private struct Choice {
        var taken = 0
        let count: Int
        /// A hash of the tasks that were offered.
        let offer: Int
    }

    private var path: [Choice] = []
    private var position = 0
    private var wasOfferedSame = true

    /// Whether the last run offered all the choices that the runs before it had led to expect.
    var wasFollowed: Bool { wasOfferedSame && position == path.count }

    func chooseJob(among tasks: [Int]) -> Int {
        choose(count: tasks.count, offer: tasks.reduce(1) { $0 &* 31 &+ $1 })
    }

    func chooseValue(count: Int) -> Int {
        choose(count: count, offer: 0)
    }

    private func choose(count: Int, offer: Int) -> Int {
        if position == path.count { path.append(Choice(count: count, offer: offer)) }
        let choice = path[position]
        position += 1
        if choice.count != count || choice.offer != offer { wasOfferedSame = false }
        return min(choice.taken, count - 1)
    }

    /// Moves on to the next sequence, and returns whether there is one.
    func advance() -> Bool {
        position = 0
        while var last = path.popLast() {
            last.taken += 1
            guard last.taken < last.count else { continue }
            path.append(last)
            return true
        }
        return false
    }
}

/// Probabilistic concurrency testing (PCT): tasks get random ranks, the highest runs, and at a few
/// random choices it drops to the bottom. That finds a race which needs few such drops far sooner
/// than choosing at random does.
final class PCTStrategy: SchedulingStrategy {
    private var random: SplitMix
    private var ranks: [Int] = []
    private let drops: [Int]
    /// The choice from which the oldest job always runs. Otherwise a task that polls could starve
    /// the one that it waits for.
    private let tail: Int
    private var position = 0

    /// `length` is how many choices a run is expected to make.
    init(seed: Int, length: Int) {
        var random = SplitMix(state: UInt64(seed))
        drops = (0..<seed % 4).map { _ in random.next(below: length + 1) }
        tail = 2 * length + 20
        self.random = random
    }

    func chooseJob(among tasks: [Int]) -> Int {
        defer { position += 1 }
        guard position < tail else { return 0 }
        for task in tasks {
            while ranks.count <= task { ranks.append(random.next(below: 1 << 30)) }
        }
        if drops.contains(position) { ranks[tasks[highest(among: tasks)]] = -1 - position }
        return highest(among: tasks)
    }

    func chooseValue(count: Int) -> Int {
        random.next(below: count)
    }

    private func highest(among tasks: [Int]) -> Int {
        var best = 0
        for index in 1..<tasks.count where ranks[tasks[index]] > ranks[tasks[best]] {
            best = index
        }
        return best
    }
}

/// Makes the choices of a schedule.
final class ReplayStrategy: SchedulingStrategy {
    let schedule: Schedule
    private var position = 0
    private var wereAllOffered = true

    init(_ schedule: Schedule) {
        self.schedule = schedule
    }

    var wasFollowed: Bool { wereAllOffered && schedule.choices.keys.allSatisfy { $0 < position } }

    func chooseJob(among tasks: [Int]) -> Int {
        chooseValue(count: tasks.count)
    }

    func chooseValue(count: Int) -> Int {
        defer { position += 1 }
        let index = schedule.choices[position] ?? 0
        if (0..<count).contains(index) { return index }
        wereAllOffered = false
        return 0
    }
}

/// Repeats a run as far as one choice, and then holds back the task that was chosen there while any
/// other can run.
final class HoldingBackStrategy: SchedulingStrategy {
    private var repeated: ArraySlice<ScenarioResult.RecordedChoice>
    private var laterValues: ArraySlice<ScenarioResult.RecordedChoice>
    private let task: Int?
    /// The choices for which the task is still held back. Otherwise one that polls could starve it.
    private var patience: Int

    init(_ choices: [ScenarioResult.RecordedChoice], at position: Int) {
        repeated = choices[..<position]
        laterValues = choices[position...].filter { $0.task == nil }[...]
        task = choices[position].task
        patience = 2 * choices.count + 20
    }

    func chooseJob(among tasks: [Int]) -> Int {
        if let choice = repeated.popFirst() { return min(choice.index, tasks.count - 1) }
        patience -= 1
        return patience > 0 ? tasks.firstIndex { $0 != task } ?? 0 : 0
    }

    func chooseValue(count: Int) -> Int {
        min((repeated.popFirst() ?? laterValues.popFirst())?.index ?? 0, count - 1)
    }
}

/// Runs tasks in a given order, as far as they are ready.
final class GuidedStrategy: SchedulingStrategy {
    private var tasks: [Int]
    private var values: ArraySlice<Int>

    /// With no tasks and no values, the strategy always takes the first option.
    init(tasks: [Int] = [], values: [Int] = []) {
        self.tasks = tasks
        self.values = values[...]
    }

    func chooseJob(among ready: [Int]) -> Int {
        guard let index = tasks.firstIndex(where: ready.contains) else { return 0 }
        return ready.firstIndex(of: tasks.remove(at: index)) ?? 0
    }

    func willRunAlone(_ task: Int) {
        _ = chooseJob(among: [task])
    }

    func chooseValue(count: Int) -> Int {
        min(values.popFirst() ?? 0, count - 1)
    }
}

/// The SplitMix64 generator. The standard library's ways of drawing numbers may change between
/// versions, which would change the search.
private struct SplitMix {
    var state: UInt64

    mutating func next(below limit: Int) -> Int {
        state &+= 0x9E37_79B9_7F4A_7C15
        var bits = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
        bits = (bits ^ (bits >> 27)) &* 0x94D0_49BB_1331_11EB
        return Int((bits ^ (bits >> 31)) % UInt64(limit))
    }
}
