import Foundation
import Testing

@testable import LoginConsole

@MainActor
struct RedirectListenerTests {
    @Test func `a freed port can be listened on at once`() async throws {
        var listener = try RedirectListener(at: nil)
        let url = listener.url
        for _ in 0..<20 {
            await listener.freePort()
            listener = try RedirectListener(at: URL(string: url))
        }
        #expect(listener.url == url)
        await listener.freePort()
    }
}
