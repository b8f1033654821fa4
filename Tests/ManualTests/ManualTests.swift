import Foundation
import TestSupport
import Testing

struct ManualEndToEndTests {
    @Test(arguments: try Block.all("console").filter { try $0.programs.isEmpty })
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

    @Test
    func
        `the code of this manual and of 1.0.0's passes in a package that depends on this one, whose tests need no libedit`()
        async throws
    {
        let folder = try Folder()
        let examples = try Block.all("swift").filter { $0.isExample && $0.program == nil }
        let programs = try Block.all("swift").filter { $0.lines.contains("import ReduxConsole") }
        let released = try Block.all(
            "swift", in: [Project.root + "/Tests/ManualTests/Releases/1.0.0/Examples.md"])
        for (index, example) in released.enumerated() {
            try folder.write(example.text, to: "app/Tests/ReleasedTests/Example\(index).swift")
        }
        var targets = """

            package.targets.append(
                .testTarget(
                    name: "ReleasedTests",
                    dependencies: ["Login", "LoginOAuth", "ReduxTesting"].map { .product(name: $0, package: "loginflow") }))
            """
        for block in programs {
            let name = try #require(block.program)
            try folder.write(block.text, to: "app/Sources/\(name)/main.swift")
            targets += """

                package.targets.append(
                    .executableTarget(
                        name: "\(name)", dependencies: [.product(name: "ReduxConsole", package: "loginflow")]))
                """
        }
        for (index, example) in examples.enumerated() {
            try folder.write(example.text, to: "app/Tests/ShopTests/Example\(index).swift")
        }
        // By version, because SwiftPM is stricter with such a dependency than with a path.
        let manifest = try #require(Block.all("swift").first { $0.isManifest }).text
            .replacing(
                #"path: "../loginflow""#,
                with: #"url: "file://\#(folder.path)/loginflow", from: "1.0.0""#
            )
            .replacing(#".product(name: "Login","#, with: #".product(name: "LoginOAuth","#)
            .replacing(
                #".product(name: "ReduxTesting","#,
                with:
                    #".product(name: "RaceTesting", package: "loginflow"), .product(name: "LoginTesting","#
            )
        try folder.write(manifest + targets, to: "app/Package.swift")
        let outcome = try await folder.run(
            """
            set -e
            mkdir loginflow && cp -R '\(Project.root)'/{Package.swift,Sources,Tests} loginflow
            (cd loginflow && git init -q && git add . && git -c user.name=test -c user.email=test commit -qm copy && git tag 1.0.0)
            cd app && swift test 2>&1 && ldd .build/debug/*.xctest
            """)
        #expect(outcome.status == 0, "\(outcome.output)\(outcome.errors)")
        #expect(outcome.output.contains("Test run with \(examples.count + released.count) tests"))
        #expect(outcome.output.contains("libswiftCore") && !outcome.output.contains("libedit.so"))

        let transcripts = try Block.all("console").filter { try !$0.programs.isEmpty }
        #expect(
            try Set(transcripts.flatMap { try $0.programs }) == Set(programs.compactMap(\.program)))
        for block in transcripts {
            try await block.checkTranscript(setUp: "PATH=\(folder.path)/app/.build/debug:$PATH")
        }
    }
}
