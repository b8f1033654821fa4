/// A path, stored as its last step and the path before that, with what was found at its end.
@MainActor
final class PathNode<App: Explorable> {
    typealias Step = Explorer<App>.Step

    let parent: PathNode?
    /// Which of the steps that could follow `parent` was taken.
    let stepIndex: Int
    /// It is `nil` for the empty path.
    let lastStep: Step?
    /// How many things went wrong on the way.
    let faults: Int
    /// Whether the last step leaves work on the main queue, which a replay must then wait for.
    var leavesMainQueueWork = true
    /// It is set if the search goes on from here.
    var state: StateKeys<App>.State?
    /// The steps that can follow, once they are known.
    var nextSteps: [AppInstance<App>.Choice] = []

    /// The empty path.
    init() {
        parent = nil
        stepIndex = 0
        lastStep = nil
        faults = 0
    }

    init(taking stepIndex: Int, after parent: PathNode) {
        self.parent = parent
        self.stepIndex = stepIndex
        lastStep = parent.nextSteps[stepIndex].step
        faults = parent.faults + parent.nextSteps[stepIndex].faults
    }

    /// The nodes from the empty path to this one.
    var lineage: [PathNode] { sequence(first: self) { $0.parent }.reversed() }

    var path: [Step] { lineage.compactMap(\.lastStep) }
}
