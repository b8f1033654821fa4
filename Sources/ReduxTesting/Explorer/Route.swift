/// A path, as its last step and the path before that, and what was found at its end.
@MainActor
final class Route<App: Explorable> {
    typealias Step = Explorer<App>.Step

    let earlier: Route?
    /// Which of the steps that could follow `earlier` was taken.
    let index: Int
    /// How many things went wrong on the way.
    let faults: Int
    /// Whether the last step leaves work on the main queue.
    var lingers = true
    /// Set if the search goes on from here.
    var moment: Moments<App>.Moment?
    /// The steps that can follow, once they are known.
    var nextSteps: [Trial<App>.Choice] = []

    /// The empty path.
    init() {
        (earlier, index, faults) = (nil, 0, 0)
    }

    init(taking index: Int, after earlier: Route) {
        (self.earlier, self.index) = (earlier, index)
        faults = earlier.faults + earlier.nextSteps[index].faults
    }

    /// `nil` for the empty path.
    var lastStep: Step? { earlier?.nextSteps[index].step }

    /// Each beginning of this path, from the empty one to the whole.
    var legs: [Route] {
        var legs = [self]
        while let earlier = legs.last?.earlier { legs.append(earlier) }
        return legs.reversed()
    }

    var path: [Step] { legs.compactMap { $0.lastStep } }
}
