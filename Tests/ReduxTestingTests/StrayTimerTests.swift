import Foundation
import Redux
import ReduxTesting
import Testing

struct StrayTimerTests {
    /// Each case has a process of its own, because its timers stay on their run loops.
    @Test(arguments: [false, true], [false, true])
    func `a Foundation timer that holds the store weakly is no pass`(
        isInEffect: Bool, isOnMainLoop: Bool
    ) async {
        await #expect(processExitsWith: .success) { [isInEffect, isOnMainLoop] in
            // The second search starts with the first one's timer in place.
            for _ in 1...2 {
                let verdict = await Self.explore(isInEffect: isInEffect, isOnMainLoop: isOnMainLoop)
                    .verdict
                guard case .stuck(let reason, let path) = verdict else { exit(1) }
                #expect(reason.contains("real timer"))
                #expect(path == [.move(1)])
            }
        }
    }

    @Test func `a timer that an earlier test left behind fails no search`() async {
        await #expect(processExitsWith: .success) {
            _ = await Self.explore(isInEffect: false, isOnMainLoop: true)
            #expect(
                await Self.explore(isInEffect: false, isOnMainLoop: true, move: 2).verdict
                    == .passed)
        }
    }

    @Test func `the timers of a test that runs beside a search are not taken for the app's`() async
    {
        await #expect(processExitsWith: .success) {
            let neighbour = Task { @MainActor in
                for _ in 1...20 {
                    RunLoop.main.add(
                        Timer(timeInterval: 3600, repeats: false) { _ in }, forMode: .default)
                    await Task.yield()
                }
            }
            let verdict = await Self.explore(isInEffect: false, isOnMainLoop: true, move: 2).verdict
            #expect(verdict == .passed)
            await neighbour.value
        }
    }

    @MainActor
    static func explore(isInEffect: Bool, isOnMainLoop: Bool, move: Int = 1) async -> Exploration<
        Explorer<StubbedApp<Int, Int>>.Step
    > {
        let middleware = Middleware<Int, Int> { store, action, next in
            next(action)
            guard action == 1 else { return }
            let start = { @MainActor [weak store] in
                let timer = Timer(timeInterval: 0.01, repeats: false) { [weak store] _ in
                    MainActor.assumeIsolated { store?.dispatch(2) }
                }
                (isOnMainLoop ? RunLoop.main : .current).add(timer, forMode: .default)
            }
            if isInEffect { store.run(.run { _ in start() }) } else { start() }
        }
        let explorer = Explorer { clock in
            let feature = Feature(reducer: Reducer<Int, Int> { $0 = $1 }, middleware: [middleware])
            return StubbedApp(
                Store(initialState: 0, feature: feature, clock: clock), moves: [move], rules: [])
        }
        return await explorer.explore(faults: 1)
    }
}
