import Redux

/// An app of this package's own, of which more is known than `Explorable` can say.
///
/// Its situation has every request of the library's own effects, so those need no history.
@MainActor
package protocol TrustedApp {
    /// Whether it runs no one else's code. It then starts no work behind the clock's back, and two
    /// moments with the same situation are truly the same.
    var runsOnlyLibraryCode: Bool { get }

    /// Whether the last move changed nothing, apart from any effects that it started or ended. It
    /// is asked only of an app that runs no one else's code.
    var wasLastMoveIdle: Bool { get }

    /// Whether the library's effects call only its own fakes, and so start no child task.
    var callsOnlyFakes: Bool { get }

    /// The app's ids of effects that run only the library's code all the same.
    var libraryEffects: [EffectID] { get }

    /// What matters of an action, without its tokens and times.
    func comparisonKey(of action: Any) -> AnyHashable?
}
