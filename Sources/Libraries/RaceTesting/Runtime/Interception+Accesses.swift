#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    /// The replacements that show a step log which variables the program reads and writes. They slow
    /// every thread, so they are in place only while a run is logged.
    extension Interception {
        static func startWatchingAccesses() {
            // Swift calls this to check exclusive access to a property, a global or a captured
            // variable.
            let beginAccess: @convention(c) (Int, Int, Int, Int) -> Void = {
                address, scratch, flags, caller in
                ScenarioRun.current?.stepLog?.recordAccess(to: address, isWrite: flags & 1 != 0)
                original.beginAccess(address, scratch, flags, caller)
            }
            // The run frees no object, so that no two variables or actors have the same address.
            let freeInstance: CFunction = {
                ScenarioRun.current == nil ? original.freeInstance($0, $1, $2, $3, $4, $5) : 0
            }
            let freeBox: CFunction = {
                ScenarioRun.current == nil ? original.freeBox($0, $1, $2, $3, $4, $5) : 0
            }
            redirect(beginAccess: beginAccess, freeInstance: freeInstance, freeBox: freeBox)
        }

        static func stopWatchingAccesses() {
            redirect(
                beginAccess: original.beginAccess, freeInstance: original.freeInstance,
                freeBox: original.freeBox)
        }

        private static func redirect(
            beginAccess: @convention(c) (Int, Int, Int, Int) -> Void, freeInstance: CFunction,
            freeBox: CFunction
        ) {
            ImportTable.redirect("swift_beginAccess", in: [.program], to: beginAccess)
            ImportTable.redirect(
                "swift_deallocClassInstance", in: [.program, .concurrency], to: freeInstance)
            ImportTable.redirect("swift_deallocObject", in: [.program], to: freeBox)
        }
    }
#endif
