import Redux
import ReduxSupport

/// What an app's server, real or fake, hands the console for one run.
@MainActor
package protocol Backend: AnyObject {
    /// What the prompt opens with.
    var greeting: [Line] { get }
    /// Commands that are not one action each.
    var commands: [Command] { get }
    /// The kinds of request that the `fake` commands steer.
    var fakes: [FakeEndpoint] { get }
    /// Values for `expect` that are no part of the state.
    var probes: [Field<Void>] { get }
    /// What `state` shows besides the fields.
    var details: [(name: String, value: String)] { get }
    /// What is wrong just now, for a failed `expect` to add.
    var problems: [String] { get }
    /// The secrets that `save` may write out, because they open nothing but a fake.
    var publishedSecrets: [Secret] { get }
    /// Texts that looked like a password in the wrong place, and have proved to be none.
    var harmlessTexts: Set<String> { get }
    /// The lines that take a fresh app to where this run began. It throws if no script can get there.
    var prelude: [String] { get throws }
    /// Whether a request is open that only a person can answer.
    var isWaitingForPerson: Bool { get }
    /// The effects that the end of the run need not wait for.
    var dispensableEffects: [EffectID] { get }
}
