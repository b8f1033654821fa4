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

    /// What matters of an action, without its tokens and times.
    func comparisonKey(of action: Any) -> AnyHashable?
}
