import Login
import LoginTesting
import TestSupport
import Testing

@testable import ReduxTesting

/// Checks that a search merges only states with the same future.
@MainActor
struct KeyCheck<App: Explorable> {
    private struct Future {
        let faults: [Int]
        var targets: [Int: (key: StateKey, path: String)] = [:]
    }

    let explorer: Explorer<App>

    /// Takes random walks, and fails if two paths with one key offer other steps, or lead to other keys.
    /// Returns how often a step was compared with the same step of another path.
    func run(walks: Int, steps: Int) async throws -> Int {
        var keys = StateKeys<App>()
        var futures: [StateKey: Future] = [:]
        var comparisonCount = 0
        for seed in 0..<walks {
            var random = SeededGenerator(seed: seed)
            let instance = AppInstance(explorer)
            await instance.take(nil)
            var key = keys.key(of: instance, histories: [:])
            var path = ""
            var faultCount = 0
            for _ in 0..<steps {
                let faults = instance.faultsOfSteps
                try #require(
                    futures[key, default: Future(faults: faults)].faults == faults, "\(path)")
                // Paths meet again only if they have few faults outstanding.
                let choices = faults.indices.filter { faults[$0] == 0 || faultCount < 3 }
                guard let index = choices.randomElement(using: &random) else { break }
                let step = try #require(instance.step(at: index))
                await instance.take(step)
                let next = keys.key(of: instance, histories: [:])
                if let known = futures[key]?.targets[index] {
                    try #require(
                        known.key == next, "\(step) after:\(path)\nand after:\(known.path)")
                    if known.path != path { comparisonCount += 1 }
                }
                futures[key, default: Future(faults: faults)].targets[index] = (next, path)
                guard next != key else { continue }
                faultCount += faults[index]
                if instance.app.answers.isEmpty { faultCount = max(faultCount - 1, 0) }
                path += " \(step);"
                key = next
            }
            await instance.end()
        }
        return comparisonCount
    }
}

@MainActor
struct KeySlowTests {
    @Test(arguments: [true, false])
    func `two paths of the login with one key have the same future`(mayBeThrottled: Bool)
        async throws
    {
        var options = SearchOptions()
        options.runsOnlyLibraryCode = true
        options.mayBeThrottled = mayBeThrottled
        options.methods = ["browser"]
        let explorer = Explorer(rules: []) { [options] clock in
            LoginWorld(clock: clock, options: options) {
                loginFeature(api: $0, methods: $0.methods)
            }
        }
        #expect(try await KeyCheck(explorer: explorer).run(walks: 300, steps: 150) > 5000)
    }
}
