import RaceTesting

// Scripts/bench times this search, in which three callers share one refresh. The last argument is the
// number of schedules.

actor Server {
    private(set) var refreshes = 0

    func refresh() -> String {
        refreshes += 1
        return "token"
    }
}

actor TokenManager {
    private let server: Server
    private var refresh: Task<String, Never>?

    init(_ server: Server) {
        self.server = server
    }

    func token() async -> String {
        let task = refresh ?? Task { await server.refresh() }
        refresh = task
        return await task.value
    }
}

let count = CommandLine.arguments.last.flatMap { Int($0) } ?? 10_000
let report = await findRace(RaceOptions(schedules: count)) {
    let server = Server()
    let manager = TokenManager(server)
    await withDiscardingTaskGroup { group in
        for _ in 0..<3 {
            group.addTask { _ = await manager.token() }
        }
    }
    try await require(server.refreshes == 1, "one refresh")
}

print(report)
