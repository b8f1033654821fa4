import ReduxSupport

@MainActor
extension [FakeEndpoint] {
    /// The commands that steer the fakes.
    var commands: [Command] {
        guard !isEmpty else { return [] }
        let fake = Argument.choice("kind", of: map(\.name)).map(
            { name in first { $0.name == name } }, back: { $0.name })
        let reasons = flatMap(\.failures).map(\.name).reduce(into: [String]()) {
            if !$0.contains($1) { $0.append($1) }
        }
        let fail = Command(
            "fake fail", fake.and(.choice("reason", of: reasons)), "Make the next answer fail"
        ) { fake, reason in
            guard let failure = fake.failures.first(where: { $0.name == reason }) else {
                throw ConsoleError("fake fail: \(fake.name) cannot fail with \(reason)")
            }
            fake.fail(with: failure.error)
        }
        return [
            Command("fake latency", .duration, "Set how long answers take") { latency in
                for fake in self {
                    fake.latency = latency
                }
            },
            reasons.isEmpty ? nil : fail,
            Command("fake hold", fake, "Leave requests unanswered from now on") {
                $0.isHolding = true
            },
            Command(
                "fake release", fake.and(Argument.number("n", from: 1).optional),
                "Answer the oldest held request, or the Nth sent"
            ) { fake, number in
                if fake.release(number: number) { return }
                let which = number.map { " number \($0)" } ?? ""
                throw ConsoleError("fake release: no \(fake.name) request\(which) is held")
            },
            Command("fake resume", fake, "Stop holding, and answer all that are held") {
                $0.resume()
            },
        ].compactMap(\.self)
    }

    /// The rows that `state` adds, such as `requests held  login 1 (given up), login 2`. They have
    /// the numbers that `fake release` takes.
    var openRequests: [(name: String, value: String)] {
        /// Only the first few are looked at, because a script may hold a great many.
        func list(_ requests: (FakeEndpoint) -> ArraySlice<FakeEndpoint.Request>) -> String {
            let names = flatMap { fake in
                requests(fake).prefix(10).map {
                    "\(fake.name) \($0.number)" + ($0.isAwaited ? "" : " (given up)")
                }
            }
            let count = reduce(0) { $0 + requests($1).count }
            let rest = count > 10 ? ["and \(count - 10) more"] : []
            return (names.prefix(10) + rest).joined(separator: ", ")
        }
        return [("requests out", list { $0.onTheirWay[...] }), ("requests held", list { $0.held })]
            .filter { !$0.value.isEmpty }
    }
}

extension FakeEndpoint {
    /// The field `requests.NAME`.
    var probe: Field<Void> {
        Field("requests.\(name)", argument: .number("n")) { self.requestCount }
    }
}
