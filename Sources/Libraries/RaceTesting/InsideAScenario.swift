/// Fails the scenario unless `condition` holds, even if the error is caught.
///
/// Prefer it to `#expect`, which records an issue each time that it fails, so that the search cannot
/// run the scenario again to shorten its steps.
public func require(
    _ condition: Bool,
    _ claim: @autoclosure () -> String,
    file: StaticString = #fileID,
    line: UInt = #line
) throws(RaceFailure) {
    if condition { return }
    let reason = "\(file):\(line): this does not hold: \(claim())"
    ScenarioRunner.currentRun?.fail(.broken(reason))
    throw RaceFailure(reason: reason, steps: [], schedule: "", isRefusal: false)
}

/// Suspends until no other task can run without time passing. Outside a scenario it does nothing.
public nonisolated(nonsending) func untilIdle() async {
    guard ScenarioRunner.currentRun != nil else { return }
    await withUnsafeContinuation { continuation in
        guard let run = ScenarioRunner.currentRun else { return continuation.resume() }
        run.resumeWhenIdle(continuation)
    }
}

/// Returns one of the values, such as the outcomes of a fake's request. The search tries each.
/// Outside a scenario it returns the first.
public func choose<Value>(_ first: Value, _ others: Value...) -> Value {
    guard let run = ScenarioRunner.currentRun else { return first }
    let index = run.chooseValue(count: others.count + 1)
    // Only the index is noted, because the value may be a secret.
    run.note("chose value \(index + 1) of \(others.count + 1)")
    return index == 0 ? first : others[index - 1]
}

/// Adds a line to a failure's steps. `text` is evaluated only when those steps are recorded.
public func note(_ text: @autoclosure () -> String) {
    ScenarioRunner.currentRun?.note(text())
}

/// Lets other jobs run here, in the middle of synchronous code, as another thread could. Outside a
/// scenario it does nothing.
///
/// They run on top of the caller's stack, where they could not wait for the caller. So it does
/// nothing under a lock, inside `sync`, or on a serial queue other than the main one.
public func preemptionPoint() {
    ScenarioRunner.currentRun?.preempt()
}
