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
    @Test(arguments: try Block.all("swift"))
    func `a Swift block is one that the outside package builds, or needs SwiftUI`(block: Block) {
        #expect(block.isExample || block.isManifest || block.needsSwiftUI)
    }

    @Test(arguments: Block.pages)
    func `a page's links lead to a file, and to a heading in it`(page: String) throws {
        let folder = URL(fileURLWithPath: page).deletingLastPathComponent().path
        for link in try Project.read(page).matches(of: /\]\(([^)#]*)(?:#([^)]*))?\)/) {
            let file = link.1.isEmpty ? page : "\(folder)/\(link.1)"
            #expect(FileManager.default.fileExists(atPath: file))
            if let anchor = link.2 { #expect(try anchors(of: file).contains(String(anchor))) }
        }
    }

    @Test(arguments: Block.pages.dropFirst())
    func `the README links to a page`(page: String) throws {
        #expect(
            try Project.read("README.md").contains("(\(page.dropFirst(Project.root.count + 1)))"))
    }

    /// GitHub names a heading by its words in lower case, with hyphens between them.
    private func anchors(of page: String) throws -> [String] {
        try Project.read(page).replacing(/(?s)```.*?```/, with: "").matches(of: /(?m)^#+ (.+)$/).map
        {
            $0.1.lowercased().replacing(/[^\w -]/, with: "").replacing(" ", with: "-")
        }
    }
}
