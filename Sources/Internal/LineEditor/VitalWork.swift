/// Makes a first SIGHUP, SIGINT or SIGTERM wait for as long as it exists.
package final class VitalWork: Sendable {
    package init() {
        Signals.beginVitalWork()
    }

    deinit {
        Signals.endVitalWork()
    }
}
