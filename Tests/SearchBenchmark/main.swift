import LoginConsole

// A user's console app, for Scripts/bench: the login with an empty feature added.

struct Home: Equatable { var login = LoginState() }

var app = ConsoleApp<Home, LoginAction>("home", state: Home()) { _ in
    Feature(reducer: Reducer { _, _ in })
}
app.includeLogin(state: \.login, action: { $0 }, embed: { $0 })
app.main()
