import Redux
import Testing

struct ReducerTests {
    struct Double: ReducingAction {
        func reduce(_ state: inout Int) { state *= 2 }
    }

    @Test func `the three spellings combine in order`() {
        let reducer = Reducer<Int, Double>.combine(
            Reducer { state, _ in state += 1 }, Reducer(),
            Reducer(returning: { state, _ in state - 3 }))
        var state = 4
        reducer(&state, Double())
        #expect(state == 7)
    }

    @Test func `a scoped reducer sees only its own state and actions`() {
        struct Parent: Equatable { var left = 0, right = 0 }
        enum Action {
            case left(CounterAction)
            case other
        }
        let reducer: Reducer<Parent, Action> = counterReducer.scoped(state: \.left) {
            if case .left(let action) = $0 { action } else { nil }
        }
        var state = Parent()
        reducer(&state, .left(.add(2)))
        reducer(&state, .other)
        #expect(state == Parent(left: 2, right: 0))
    }
}

struct LoadableTests {
    struct Problem: Error, Equatable, CustomStringConvertible {
        let code: Int
        var description: String { "problem" }
    }

    typealias Number = Loadable<Int, Problem>

    let cases: [Number] = [.idle, .loading, .loaded(2), .failed(Problem(code: 1))]

    @Test func `accessors answer for one case each`() {
        #expect(cases.map(\.isLoading) == [false, true, false, false])
        #expect(cases.map(\.value) == [nil, nil, 2, nil])
        #expect(cases.map(\.error) == [nil, nil, nil, Problem(code: 1)])
    }

    @Test func `errors that print alike are not equal`() {
        #expect(Number.failed(Problem(code: 1)) != .failed(Problem(code: 2)))
    }
}

struct SecretTests {
    @Test func `no way of printing shows the text or its length`() {
        let secret: Secret = "hunter2"
        var dumped = ""
        dump([secret], to: &dumped)
        for text in [
            "\(secret)", String(reflecting: secret), "\([secret])", "\((1, secret))", dumped,
        ] {
            #expect(text.contains("********") && !text.contains("hunter"))
        }
        #expect(Mirror(reflecting: secret).children.isEmpty)
        #expect("\(Secret(""))".isEmpty)
        #expect(secret.reveal() == "hunter2")
    }

    @Test func `it compares byte for byte`() {
        #expect(Secret("caf\u{E9}") != Secret("cafe\u{301}"))
        #expect(Secret("caf\u{E9}") == "café")
        #expect(Secret("") != "a" && Secret("a") != "")
    }

    @Test func `it cannot be encoded`() {
        #expect(!(Secret.self is any Encodable.Type))
    }
}
