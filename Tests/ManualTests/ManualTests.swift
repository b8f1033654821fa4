import Foundation
import TestSupport
import Testing

struct ManualEndToEndTests {
    @Test(
        arguments: try Block.all("console").filter {
            try $0.programs.isEmpty
        })
    func `a transcript is what its commands print`(block: Block) async throws {
        try await block.checkTranscript()
    }

    @Test(arguments: try Block.all("prompt"))
    func `a prompt transcript is what the screen shows`(block: Block) async throws {
        try await Tmux.session { tmux in
            try await tmux.type("loginflow\r")
            try await tmux.wait(forLastLine: "signed out>")
            for line in block.lines {
                if line.hasSuffix("(hidden):") { try await tmux.type("correct horse\r") }
                if let typed = line.firstMatch(of: /^[a-z ]+> (.+)/) {
                    try await tmux.type(typed.1 + "\r")
                }
            }
            try await tmux.wait(for: block.text) {
                $0.suffix(block.lines.count) == block.lines[...]
            }
        }
    }
}

struct ManualTests {
    @Test(
        arguments: try Block.all("swift").filter {
            !$0.isExample && !$0.isManifest && !$0.needsSwiftUI
        })
    func `an excerpt is in the sources`(block: Block) throws {
        let excerpt = block.text.filter { !$0.isWhitespace }
        let sources = try Project.files(in: "Sources", endingIn: ".swift").map(Project.read)
        #expect(sources.contains { $0.filter { !$0.isWhitespace }.contains(excerpt) })
    }

    @Test(arguments: Block.pages)
    func `a page's links lead somewhere, and the README links to it`(page: String) throws {
        let folder = URL(fileURLWithPath: page).deletingLastPathComponent().path
        for link in try Project.read(page).matches(of: /\]\(([^)#]+)/) {
            #expect(FileManager.default.fileExists(atPath: "\(folder)/\(link.1)"))
        }
        let name = page.dropFirst(Project.root.count + 1)
        #expect(try name == "README.md" || Project.read("README.md").contains("(\(name))"))
    }
}
