import Testing

@testable import Login

/// Each thing that a store may have to save, against each thing that the storage may hold.
struct SessionRecordTests {
    static func login(_ token: Secret, id: String?, at time: Int?) -> SavedLogin {
        let session = Session(tokens: Tokens(access: token, refresh: token), issuedAt: .zero)
        var login = SavedLogin(email: "same@example.com", session: session)
        login.signInID = id
        login.signedInAt = time.map { .seconds($0) }
        return login
    }

    static func mark(at time: Int, keeping login: SavedLogin? = nil) -> SavedLogin {
        var mark = login ?? SavedLogin(email: "same@example.com", session: nil)
        mark.session = nil
        mark.signedOutAt = .seconds(time)
        return mark
    }

    // The store's own sign-in began at 10 s, and it is now 30 s.
    static let now: Duration = .seconds(30)
    static let own = login("own", id: "A", at: 10)
    static let renewedHere = login("renewed here", id: "A", at: 10)
    static let renewedThere = login("renewed there", id: "A", at: 10)
    static let earlier = login("earlier", id: "B", at: 5)
    static let later = login("later", id: "C", at: 20)
    static let misdated = login("misdated", id: "D", at: 3600)
    static let expired = mark(at: 30, keeping: own)
    static let undatedExpiry = mark(at: 20, keeping: login("earlier", id: "B", at: nil))
    static let blank = SavedLogin(email: "same@example.com", session: nil)

    struct Row: Sendable, CustomTestStringConvertible {
        let testDescription: String
        let own: SessionRecord.Own
        let seen: SavedLogin?
        let stored: SavedLogin?
        let written: SavedLogin?
        let signIn: SavedLogin?
        let unwanted: [Secret]

        init(
            _ name: String, _ own: SessionRecord.Own, seen: SavedLogin?, stored: SavedLogin?,
            writes written: SavedLogin? = nil, keeps signIn: SavedLogin? = nil,
            givesUp unwanted: [Secret] = []
        ) {
            testDescription = name
            self.own = own
            self.seen = seen
            self.stored = stored
            self.written = written
            self.signIn = signIn
            self.unwanted = unwanted
        }
    }

    static let saved = SessionRecord.Own.signIn(own, isSaved: true)
    static let new = SessionRecord.Own.signIn(own, isSaved: false)
    static let renewal = SessionRecord.Own.signIn(renewedHere, isSaved: false)
    static let logout = SessionRecord.Own.logout(own, at: .seconds(25))

    static let table: [Row] = [
        Row("no sign-in takes none unasked", .nothing, seen: nil, stored: later),

        Row("saved: unchanged", saved, seen: own, stored: own, keeps: own),
        Row("saved: renewed", saved, seen: own, stored: renewedThere, keeps: renewedThere),
        Row("saved: replaced", saved, seen: own, stored: later, givesUp: ["own"]),
        Row(
            "saved: replaced, on a slow clock", saved, seen: own, stored: earlier, givesUp: ["own"]),
        Row("saved: logged out", saved, seen: own, stored: mark(at: 20), givesUp: ["own"]),
        Row("saved: emptied", saved, seen: own, stored: nil, givesUp: ["own"]),
        Row("saved: expired", saved, seen: own, stored: expired),
        Row("saved: dropped by the storage", saved, seen: nil, stored: blank, keeps: own),

        Row("new: nothing stored", new, seen: nil, stored: nil, writes: own, keeps: own),
        Row(
            "new: over an earlier one", new, seen: nil, stored: earlier, writes: own, keeps: own,
            givesUp: ["earlier"]),
        Row(
            "new: over one of a fast clock", new, seen: nil, stored: misdated, writes: own,
            keeps: own, givesUp: ["misdated"]),
        Row(
            "new: over one that was there before", new, seen: later, stored: later, writes: own,
            keeps: own, givesUp: ["later"]),
        Row(
            "new: over an expiry", new, seen: earlier, stored: undatedExpiry, writes: own,
            keeps: own),
        Row("new: overtaken", new, seen: earlier, stored: later, givesUp: ["own"]),
        Row("new: overtaken by a logout", new, seen: nil, stored: mark(at: 20), givesUp: ["own"]),

        Row("renewal", renewal, seen: own, stored: own, writes: renewedHere, keeps: renewedHere),
        Row(
            "renewal: revives", renewal, seen: own, stored: expired, writes: renewedHere,
            keeps: renewedHere),
        Row("renewal: second", renewal, seen: own, stored: renewedThere, keeps: renewedThere),
        Row(
            "renewal: too late", renewal, seen: own, stored: mark(at: 20), givesUp: ["renewed here"]
        ),

        Row("expiry", .expiry(own), seen: own, stored: own, writes: expired),
        Row("expiry: renewed", .expiry(own), seen: own, stored: renewedThere),
        Row("expiry: replaced", .expiry(own), seen: own, stored: later),

        Row("logout", logout, seen: own, stored: own, writes: mark(at: 25)),
        Row(
            "logout: renewed", logout, seen: own, stored: renewedThere, writes: mark(at: 25),
            givesUp: ["renewed there"]),
        Row("logout: replaced", logout, seen: own, stored: later),
        Row(
            "logout: never stored", logout, seen: earlier, stored: earlier, writes: mark(at: 25),
            givesUp: ["earlier"]),
    ]

    @Test(arguments: table)
    func meeting(row: Row) {
        var record = SessionRecord(own: row.own, seen: row.seen, turn: RenewalTurn(storeName: "me"))
        let written = record.meet(row.stored, now: Self.now)
        if let written { record.didSave(written, wasKept: true) }
        #expect(written == row.written)
        #expect(record.signIn == row.signIn)
        #expect(record.unwanted.entries.map(\.tokens.access) == row.unwanted)
        #expect(!record.hasUnsavedEnding)
        // A second look changes nothing.
        #expect(record.meet(written ?? row.stored, now: Self.now) == nil)
    }

    @Test(arguments: [
        (new, nil, 10.5, true), (new, nil, 11, false), (saved, nil, 10, false),
        (renewal, own, 10, false), (logout, own, 10, false),
    ])
    func `only a brand-new sign-in overwrites what cannot be read`(
        own: SessionRecord.Own, seen: SavedLogin?, time: Double, overwrites: Bool
    ) {
        let record = SessionRecord(own: own, seen: seen, turn: RenewalTurn(storeName: "me"))
        #expect((record.brandNewSignIn(now: .seconds(time)) != nil) == overwrites)
    }

    @Test(
        arguments: [
            (saved, own), (renewal, renewedHere), (logout, mark(at: 25)), (.nothing, nil),
        ] as [(SessionRecord.Own, SavedLogin?)])
    func `damaged bytes are replaced from memory`(own: SessionRecord.Own, written: SavedLogin?) {
        var record = SessionRecord(own: own, seen: Self.own, turn: RenewalTurn(storeName: "me"))
        #expect(record.repair(now: Self.now) == written)
    }

    @Test func `a renewal that names another user ends the sign-in`() {
        var login = Self.own
        login.session?.tokens.user = User(id: "ann")
        var record = SessionRecord(
            own: .signIn(login, isSaved: true), seen: login, turn: RenewalTurn(storeName: "me"))
        let answer = Tokens(access: "other", user: User(id: "bob"))
        record.renew(login, by: Session(tokens: answer, issuedAt: Self.now))
        #expect(record.own == .expiry(login))
        #expect(record.unwanted.entries.map(\.tokens.access) == ["other"])
    }

    @Test func `a sign-in that expires unsaved still ends the one that it replaced`() {
        var record = SessionRecord(
            own: Self.new, seen: Self.earlier, turn: RenewalTurn(storeName: "me"))
        record.expire()
        #expect(record.meet(Self.earlier, now: Self.now) == Self.mark(at: 10))
    }

    @Test func `a login with no id is known by its token, the same way in every release`() {
        #expect(
            Self.login("a", id: nil, at: 0).identity
                == String(0xAF63_DC4C_8601_EC8C as UInt64, radix: 36))
    }
}

struct RenewalTurnTests {
    typealias Step = RenewalTurn.Step

    static let claiming = Step.claiming(until: .seconds(5))

    @Test(
        arguments: [
            (Step.idle, "me", 1.0, Step.idle, nil), (.idle, "rival", 99, .idle, "rival"),
            (.waiting, nil, 1, .claiming(until: .milliseconds(1100)), "me"),
            (.waiting, "rival", 9, .waiting, "rival"),
            (.waiting, "rival", 10, .claiming(until: .seconds(13)), "me"),
            (claiming, "me", 4, claiming, "me"),
            (claiming, "me", 5, .sending(hasLock: false), "me"),
            (claiming, "rival", 5, .waiting, "rival"),
            (.sending(hasLock: false), "rival", 6, .sending(hasLock: false), "me"),
            (.sending(hasLock: true), "rival", 1, .sending(hasLock: true), "me"),
        ] as [(Step, String?, Double, Step, String?)])
    func transition(from: Step, holder: String?, time: Double, to: Step, nextHolder: String?) {
        var turn = RenewalTurn(storeName: "me", step: from)
        // The lease's own time decides nothing.
        let stored = holder.map { Lease(holder: $0, until: .zero) }
        #expect(turn.advance(past: stored, now: .seconds(time))?.holder == nextHolder)
        #expect(turn.step == to)
    }
}

struct UnwantedTokensTests {
    func tokens(_ text: Secret, of user: String?) -> Tokens {
        Tokens(access: text, user: user.map { User(id: $0) })
    }

    @Test(
        arguments: [
            ("ann", "bob", true), ("ann", "ann", false), (nil, "ann", false), ("ann", nil, false),
            (nil, nil, false),
        ] as [(String?, String?, Bool)])
    func `only another user's tokens are revoked during a sign-in`(
        old: String?, present: String?, isRevoked: Bool
    ) {
        var unwanted = UnwantedTokens()
        unwanted.add(tokens("old", of: old))
        let during = unwanted.beginRevocations(sparing: tokens("new", of: present), now: .zero)
        #expect(during.count == (isRevoked ? 1 : 0))
        #expect(unwanted.beginRevocations(sparing: nil, now: .zero).count == (isRevoked ? 0 : 1))
    }

    @Test(
        arguments: [
            (nil, nil), (.sessionExpired, nil), (.network, 5),
            (.throttled(retryAfter: .seconds(90)), 90),
        ] as [(LoginError?, Int?)])
    func `a failure is tried again after its delay`(error: LoginError?, delay: Int?) {
        let old = tokens("old", of: nil)
        var unwanted = UnwantedTokens()
        unwanted.add(old)
        #expect(unwanted.beginRevocations(sparing: nil, now: .zero) == [old])
        unwanted.endRevocation(of: old, error: error, now: .zero)
        #expect(unwanted.timeUntilRetry(now: .zero) == delay.map { .seconds($0) })
        #expect(unwanted.beginRevocations(sparing: nil, now: .seconds(4)) == [])
        #expect(
            unwanted.beginRevocations(sparing: nil, now: .seconds(90)).count
                == (delay == nil ? 0 : 1))
    }
}
