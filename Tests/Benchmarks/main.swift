import Foundation
import Redux

// The workloads that Scripts/bench measures: a four-action login cycle, from outside the module.

struct Form: Equatable {
    var email = ""
    var password = ""
    var isLoading = false
    var isLoggedIn = false
    var errorMessage: String?
}

enum FormAction {
    case emailChanged(String)
    case passwordChanged(String)
    case loginTapped
    case loginFailed(String)
}

@inline(never)
func reduce(_ form: inout Form, _ action: FormAction) {
    switch action {
    case .emailChanged(let email): (form.email, form.errorMessage) = (email, nil)
    case .passwordChanged(let password): (form.password, form.errorMessage) = (password, nil)
    case .loginTapped: form.isLoading = true
    case .loginFailed(let message): (form.isLoading, form.errorMessage) = (false, message)
    }
}

func repeatCycle(count: Int, _ dispatch: (FormAction) -> Void) {
    let cycle: [FormAction] = [
        .emailChanged("someone@example.com"), .passwordChanged("correct horse battery"),
        .loginTapped, .loginFailed("Invalid credentials"),
    ]
    for index in 0..<count {
        dispatch(cycle[index % cycle.count])
    }
}

/// Two pass-through middleware, and subscribers that each select one field.
@MainActor
func dispatch(count: Int, subscriberCount: Int) -> Bool {
    let passThrough = Middleware<Form, FormAction> { _, action, next in next(action) }
    let store = Store(
        initialState: Form(), reducer: Reducer(reduce), middleware: [passThrough, passThrough])
    var notifications = 0
    let subscriptions = (0..<subscriberCount).map { _ in
        store.subscribe(to: \.isLoading) { _ in notifications += 1 }
    }
    repeatCycle(count: count, store.dispatch)
    return notifications == subscriptions.count * (count / 2 + 1)
}

/// A tap starts asynchronous work under an id, and the work sends its answer back.
@MainActor
func roundTrip(count: Int) async -> Bool {
    var answers = 0
    let request = Middleware<Form, FormAction>.before { action, _ in
        if case .loginFailed = action { answers += 1 }
        guard case .loginTapped = action else { return .none }
        return .run { send in send(.loginFailed("no")) }.cancellable(id: "login")
    }
    let store = Store(initialState: Form(), reducer: Reducer(reduce), middleware: [request])
    for _ in 0..<count {
        store.dispatch(.loginTapped)
        await store.clock.settle()
    }
    return answers == count
}

/// Returns whether the workload did all its work.
@MainActor
func run(_ workload: String, count: Int) async -> Bool {
    switch workload {
    case "dispatch": dispatch(count: count, subscriberCount: 1)
    case "effect": await roundTrip(count: count)
    default: false
    }
}

// Callgrind cannot follow an asynchronous `main`.
Task {
    let arguments = CommandLine.arguments
    guard arguments.count == 3, let count = Int(arguments[2]) else { exit(64) }
    await exit(run(arguments[1], count: count) ? 0 : 1)
}

RunLoop.main.run()
