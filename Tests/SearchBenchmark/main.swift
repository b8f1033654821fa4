import LoginTesting

// The search that Scripts/bench times for a user's code: the login with an empty feature added.

let explorer = Explorer(rules: LoginWorld.rules) { clock in
    LoginWorld(clock: clock) { _ in Feature(reducer: Reducer { _, _ in }) }
}

let result = await explorer.explore(faults: CommandLine.arguments.last.flatMap(Int.init) ?? 3)
precondition(result.verdict == .passed && result.isComplete, "\(result)")
print(result.stateCount, "states")
