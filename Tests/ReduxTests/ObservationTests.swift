import Observation
import Redux
import Synchronization
import Testing

@MainActor
struct ObservationTests {
    struct Form: Equatable {
        var name = ""
        var note = ""
        var isBlank: Bool { name.isEmpty }
    }

    struct State: Equatable { var form = Form(), count = 0 }
    enum Action {
        case named(String)
        case noted(String)
        case add(Int)
    }

    let store = ObservableStore(
        Store<State, Action>(
            initialState: State(),
            reducer: Reducer { state, action in
                switch action {
                case .named(let name):
                    state.form.name = name.uppercased()
                    state.count = state.count + 1
                case .noted(let note): state.form.note = note
                case .add(let amount): state.count += amount
                }
            }))

    /// Whether a view that does `read` would be redrawn by `action`.
    func redraws(on action: Action, _ read: () -> some Equatable) -> Bool {
        let hasChanged = Mutex(false)
        _ = withObservationTracking(read) { hasChanged.withLock { $0 = true } }
        store.dispatch(action)
        return hasChanged.withLock { $0 }
    }

    @Test func `the whole state reports changes and nothing else`() {
        #expect(!redraws(on: .add(0)) { store.state })
        #expect(redraws(on: .add(5)) { store.state })
        #expect(store.state.count == 5)
    }

    @Test func `a field reports only its own changes, every time`() {
        for round in 1...2 {
            #expect(!redraws(on: .noted("\(round)")) { store.count })
            #expect(redraws(on: .add(1)) { store.count })
        }
        #expect(store.count == 2)
    }

    @Test func `a part of the store is observed field by field, and dispatches to the whole`() {
        let form = store.scoped(state: \.form, embed: Action.named)
        #expect(!redraws(on: .noted("a")) { form.name })
        #expect(redraws(on: .named("b")) { form.name })
        form.dispatch("c")
        #expect((form.name, store.form.name) == ("C", "C"))
    }

    @Test func `setting a field sends its action, unless the value is the same`() {
        store[\.form.name, send: Action.named] = "a"
        store[\.form.name, send: Action.named] = "A"
        #expect((store[\.form.name, send: Action.named], store.count) == ("A", 1))
        #expect(redraws(on: .named("b")) { store[\.form.name, send: Action.named] })
    }

    @Test func `a row that was bound and scoped is not read again once it is removed`() {
        let list = ObservableStore(
            Store<[String], Int>(initialState: ["a", "b"], reducer: Reducer { $0.remove(at: $1) }))
        let row = list.scoped(state: \.[1], embed: { (index: Int) in index })
        #expect(list[\.[1], send: { _ in 0 }] == "b")
        #expect(row.state == "b")
        row.dispatch(1)
        #expect(list.state == ["a"])
    }

    @Test func `a computed property is observed with the part of the state that it is of`() {
        let form = store.scoped(state: \.form, embed: Action.named)
        #expect(redraws(on: .named("a")) { form.isBlank })
        #expect(!redraws(on: .add(1)) { form.isBlank })
        #expect(!form.isBlank)
    }
}
