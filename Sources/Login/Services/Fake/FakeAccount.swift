import Redux

package struct FakeAccount: Hashable, Sendable {
    package let email: String
    package let password: Secret
    /// The second factor, if the account has one.
    package var code: Secret?
    let profile: Profile

    package static let demo = FakeAccount(
        email: "demo@example.com", password: "correct horse",
        profile: Profile(name: "Demo User", email: "demo@example.com", age: 30))

    package static let otp = FakeAccount(
        email: "otp@example.com", password: "battery staple", code: "012345",
        profile: Profile(name: "Otp User", email: "otp@example.com", age: 41))

    package static let builtIn: [FakeAccount] = [.demo, .otp]
}
