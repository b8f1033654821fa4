/// An app of this package's, of which more is known than `Explorable` can say. Its situation has
/// every request, so effects that say what they remember are taken at their word.
@MainActor
package protocol VettedApp {
    /// Whether it runs no one else's code. Then it starts no work behind the clock's back, and two
    /// moments with the same situation are truly the same.
    var isWhollyKnown: Bool { get }

    /// Whether the last move changed nothing but effects.
    var wasLastMoveIdle: Bool { get }

    /// Returns a function that puts back all that is outside the store, once the store has been
    /// rewound, and says whether it could.
    func checkpoint() -> () -> Bool

    /// What matters of an action, without its tokens and times.
    func essence(of action: Any) -> AnyHashable?
}
