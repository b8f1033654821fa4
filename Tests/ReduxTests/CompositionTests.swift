import Redux
import Testing

@MainActor
struct CompositionTests {
    struct Parent: Equatable {
        var left: [String] = []
        var right: [String] = []
        var sheet: [String]?
    }

    enum Action: Equatable {
        case left(String)
        case right(String)
        case sheet(String)
        case open, close, announce
    }

    typealias Child = Middleware<[String], String>
    typealias App = Feature<Parent, Action>

    let clock = EffectClock.virtual()

    /// Logs its actions. `go` sends `done` a second later, unless `stop` comes first.
    let timer = Child.after { action, _, _ in
        action == "go"
            ? .send("done", after: .seconds(1)).cancellable(id: "x")
            : action == "stop" ? .cancel("x") : .none
    }

    func log(_ middleware: [Child]) -> Feature<[String], String> {
        Feature(reducer: Reducer { $0.append($1) }, middleware: middleware)
    }

    func left(_ middleware: Child...) -> App {
        log(middleware).scoped(
            state: \.left,
            action: {
                if case .left(let action) = $0 { action } else { $0 == .announce ? "news" : nil }
            },
            embed: { .left($0) })
    }

    func right(_ middleware: Child...) -> App {
        log(middleware).scoped(
            state: \.right,
            action: {
                if case .right(let action) = $0 { action } else { $0 == .announce ? "news" : nil }
            },
            embed: { .right($0) })
    }

    func sheet(_ middleware: Child...) -> App {
        let presenter = Reducer<Parent, Action> { state, action in
            if action == .open { state.sheet = [] }
            if action == .close || action == .sheet("dismiss") { state.sheet = nil }
        }
        return .combine(
            log(middleware).scoped(
                state: \.sheet, action: { if case .sheet(let action) = $0 { action } else { nil } },
                embed: { .sheet($0) }),
            Feature(reducer: presenter))
    }

    func store(_ feature: App, after actions: Action...) -> Store<Parent, Action> {
        let store = Store(initialState: Parent(), feature: feature, clock: clock)
        actions.forEach(store.dispatch)
        return store
    }

    @Test func `map transforms every action, a time-out's too, and keeps the ids`() async {
        let store = makeLog(clock: clock)
        let slow = Effect<Int>.run(timeout: .seconds(2)) { [clock] send in
            send(2)
            try await clock.sleep(for: .seconds(3))
        } catch: { _ in
            4
        }
        let effect = Effect.merge(
            .send(1), slow, .send(3, after: .seconds(1)),
            .send(0, after: .seconds(1)).cancellable(id: "x"))
        store.run(effect.map { "#\($0)" })
        store.run(.cancel("x"))
        await clock.advance(by: .seconds(5))
        #expect(store.state == ["#1", "#2", "#3", "#4"])
    }

    @Test func `each scope has its own effect ids`() async {
        let store = store(
            .combine(left(timer), right(timer)), after: .left("go"), .right("go"), .left("stop"))
        store.run(.cancel("x"))
        await clock.advance(by: .seconds(1))
        #expect(store.state == Parent(left: ["go", "stop"], right: ["go", "done"]))
    }

    @Test func `one feature can be scoped twice, and scopes nest`() async {
        struct Root { var first = Parent(), second = Parent() }
        let app = sheet(timer)
        let feature = Feature<Root, (isFirst: Bool, action: Action)>.combine(
            app.scoped(
                state: \.first, action: { $0.isFirst ? $0.action : nil }, embed: { (true, $0) }),
            app.scoped(
                state: \.second, action: { $0.isFirst ? nil : $0.action }, embed: { (false, $0) }))
        let store = Store(initialState: Root(), feature: feature, clock: clock)
        for action in [Action.open, .sheet("go")] {
            store.dispatch((true, action))
            store.dispatch((false, action))
        }
        store.dispatch((true, .close))
        store.dispatch((true, .open))
        await clock.advance(by: .seconds(1))
        #expect((store.state.first.sheet, store.state.second.sheet) == ([], ["go", "done"]))
    }

    @Test func `a raw handler can read, replace, swallow, dispatch and subscribe`() async {
        var seen: [[String]] = []
        var subscription: Subscription?
        let raw = Child { store, action, next in
            if action == "swallow" { return }
            subscription = subscription ?? store.subscribe { seen.append($0) }
            next(action.uppercased())
            guard action == "a" else { return }
            store.dispatch("b\(store.state.count)")
            store.run(.run { [weak store] _ in store?.dispatch("c") })
        }
        let store = store(left(raw), after: .left("swallow"), .left("a"))
        await clock.settle()
        #expect(store.state.left == ["A", "B1", "C"])
        #expect(seen == [[], ["A"], ["A", "B1"], ["A", "B1", "C"]])
    }

    @Test func `an action that a child only overhears still reaches the others`() {
        let store = store(
            .combine(left(Child { _, action, next in next(action) }), right()), after: .announce)
        #expect(store.state == Parent(left: ["news"], right: ["news"]))
    }

    @Test func `an optional child's effects end with its state, and start with it again`() async {
        let greeter = Child.onStart { _ in .send("hello") }
        let store = store(sheet(timer, greeter), after: .sheet("unseen"), .open, .sheet("go"))
        #expect(store.state.sheet == ["hello", "go"])
        store.dispatch(.close)
        #expect(store.runningEffects.isEmpty)
        store.dispatch(.open)
        await clock.advance(by: .seconds(1))
        #expect(store.state.sheet == ["hello"])
    }

    @Test func `a child sees the action that removes it, but can start nothing more`() {
        var last: [String] = []
        let watcher = Child.after { _, _, new in
            last = new
            return .send("late", after: .seconds(1))
        }
        let store = store(sheet(watcher), after: .open, .sheet("dismiss"))
        #expect(last == ["dismiss"] && store.runningEffects.isEmpty)
    }

    @Test func `middleware can be scoped by itself`() async {
        let scoped: Middleware<Parent, Action> = timer.scoped(
            state: \.left, action: { if case .left(let action) = $0 { action } else { nil } },
            embed: { .right($0) })
        let store = store(
            .combine(right(), Feature(reducer: Reducer { _, _ in }, middleware: [scoped])),
            after: .left("go"))
        await clock.advance(by: .seconds(1))
        #expect(store.state.right == ["done"])
    }

    @Test func `a store with children is freed, and their effects with it`() {
        var store = Optional(
            store(.combine(left(timer), sheet(timer)), after: .open, .left("go"), .sheet("go")))
        weak var freed: Store<Parent, Action>?
        freed = store
        store = nil
        #expect(freed == nil && clock.pendingTimers.isEmpty)
    }

    @Test(arguments: [true, false])
    func `a child that is replaced keeps its effects only if it has no identity`(hasIdentity: Bool)
        async
    {
        struct Detail: Equatable {
            let id: Int
            var answers: [Int] = []
        }
        enum Action {
            case show(Int)
            case answered(Int)
        }
        let detail = Feature<Detail, Int>(
            reducer: Reducer { $0.answers.append($1) },
            middleware: [.onStart { .send($0.id, after: .seconds(1)) }])
        let action: @Sendable (Action) -> Int? = {
            if case .answered(let id) = $0 { id } else { nil }
        }
        let scoped: Feature<Detail?, Action> =
            hasIdentity
            ? detail.scoped(state: \.self, id: \.id, action: action, embed: { .answered($0) })
            : detail.scoped(state: \.self, action: action, embed: { .answered($0) })
        let list = Feature<Detail?, Action>(
            reducer: Reducer { if case .show(let id) = $1 { $0 = Detail(id: id) } })
        let store = Store(initialState: nil, feature: .combine(list, scoped), clock: clock)
        store.dispatch(.show(1))
        store.dispatch(.show(2))
        await clock.advance(by: .seconds(1))
        #expect(store.state == Detail(id: 2, answers: [hasIdentity ? 2 : 1]))
    }

    @Test func `an Identifiable child does not get the answer of the one that it replaced`() async {
        struct Page: Equatable, Identifiable { var id = 0, answer = 0 }
        let page = Feature<Page, Int>(
            reducer: Reducer { if $1 > 0 { $0.answer = $1 } },
            middleware: [.onStart { $0.id == 0 ? .send(7, after: .seconds(1)) : .none }])
        let opener = Feature<Page, Int>(reducer: Reducer { if $1 == 0 { $0 = Page(id: 1) } })
        let store = Store(
            initialState: Page(),
            feature: .combine(page.scoped(state: \.self, action: { $0 }, embed: { $0 }), opener),
            clock: .virtual())
        store.dispatch(0)
        await store.clock.advance(by: .seconds(2))
        #expect(store.state == Page(id: 1))
    }
}
