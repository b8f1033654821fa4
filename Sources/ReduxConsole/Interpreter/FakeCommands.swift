import ReduxSupport
import ReduxTesting

extension Host {
    /// The commands that steer the stubs.
    var fakeCommands: [Command] {
        guard !stubs.isEmpty else { return [] }
        let stubs = stubs
        let stub = Argument.choice("kind", of: stubs.map(\.name)).map(
            { name in stubs.first { $0.name == name } }, back: { $0.name })
        let reasons = stubs.flatMap(\.failures).map { $0.name }.reduce(into: [String]()) {
            if !$0.contains($1) { $0.append($1) }
        }
        let fail = Command(
            "fake fail", stub.and(.choice("reason", of: reasons)), "Make the next answer fail"
        ) { stub, reason in
            guard let failure = stub.failures.first(where: { $0.name == reason }) else {
                throw ConsoleError("fake fail: \(stub.name) cannot fail with \(reason)")
            }
            stub.fail(with: failure.error)
        }
        return [
            Command("fake latency", .duration, "Set how long answers take") { latency in
                for stub in stubs {
                    stub.latency = latency
                }
            },
            reasons.isEmpty ? nil : fail,
            Command("fake hold", stub, "Leave requests unanswered from now on") {
                $0.isHolding = true
            },
            Command(
                "fake release", stub.and(Argument.number("n", from: 1).optional),
                "Answer the oldest held request, or the Nth sent"
            ) { stub, number in
                if stub.release(number: number) { return }
                let which = number.map { " number \($0)" } ?? ""
                throw ConsoleError("fake release: no \(stub.name) request\(which) is held")
            },
            Command("fake resume", stub, "Stop holding, and answer all that are held") {
                $0.resume()
            },
        ].compactMap(\.self)
    }

    /// `requests held`, `login 1 (given up), login 2`: with the numbers that `fake release` takes.
    var openRequests: [(name: String, value: String)] {
        // Only the first few are looked at, because a script may hold a great many.
        func list(_ requests: (FakeEndpoint) -> ArraySlice<FakeEndpoint.Request>) -> String {
            let names = stubs.flatMap { fake in
                requests(fake).prefix(10).map {
                    "\(fake.name) \($0.number)" + ($0.isAwaited ? "" : " (given up)")
                }
            }
            let count = stubs.reduce(0) { $0 + requests($1).count }
            let rest = count > 10 ? ["and \(count - 10) more"] : []
            return (names.prefix(10) + rest).joined(separator: ", ")
        }
        return [("requests out", list { $0.onTheirWay[...] }), ("requests held", list { $0.held })]
            .filter { !$0.value.isEmpty }
    }
}
