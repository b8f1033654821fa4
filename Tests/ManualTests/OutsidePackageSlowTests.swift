import Foundation
import TestSupport
import Testing

/// Builds the manual's code in a package that depends on this one.
struct OutsidePackageSlowTests {
    let folder: Folder
    let examples: [Block]
    let programs: [Block]
    /// Each changes one line of its page's program, for the transcripts that follow it.
    let diffs: [Block]

    init() throws {
        let code = try Block.all("swift").filter(\.isExample)
        folder = try Folder()
        examples = code.filter { $0.program == nil }
        programs = code.filter { $0.program != nil }
        diffs = try Block.all("diff")
    }

    @Test func `every example passes, and tests need no libedit`() async throws {
        try writePackage()
        let outcome = try await folder.run(
            """
            set -e
            mkdir loginflow && cp -R '\(Project.root)'/{Package.swift,Sources,Tests} loginflow
            (cd loginflow && git init -q && git add . && git -c user.name=test -c user.email=test commit -qm copy && git tag 1.0.0)
            cd app && swift test 2>&1
            \(Project.isLinux ? "ldd .build/debug/*.xctest" : "otool -L .build/debug/*.xctest/Contents/MacOS/*Tests")
            """)
        try #require(outcome.status == 0, "\(outcome.output)\(outcome.errors)")
        #expect(outcome.output.contains("Test run with \(examples.count(where: \.isTest)) tests"))
        #expect(outcome.output.contains("libswiftCore"))
        #expect(!outcome.output.contains("libedit."))

        let names = programs.compactMap(\.program)
        let transcripts = try Block.all("console").filter { try !$0.programs.isEmpty }
        #expect(try Set(transcripts.flatMap { try $0.programs }) == Set(names))
        for transcript in transcripts {
            let isChanged = diffs.contains {
                $0.page == transcript.page && $0.index < transcript.index
            }
            let links = names.map {
                "ln -s \(path(ofProgram: $0))\(isChanged ? "-changed" : "") \($0)"
            }
            try await transcript.checkTranscript(
                setUp: (links + ["PATH=$PWD:$PATH"]).joined(separator: "\n"))
        }
        try await checkLoginScripts(on: path(ofProgram: "account"))
    }

    private func path(ofProgram name: String) -> String {
        "\(folder.path)/app/.build/debug/\(name)"
    }

    /// Every script of the login must pass on an app that extends it, and its recording must replay.
    private func checkLoginScripts(on program: String) async throws {
        let scripts = Project.loginScripts
        #expect(scripts.count > 40)
        for script in scripts {
            let outcome = try await run(
                "\(program) -q --record r '\(script)' && \(program) replay -q r")
            #expect(outcome.status == 0, "\(script): \(outcome.errors)")
        }
    }

    /// A file with a function for each example of the doc comments.
    private var docCommentExamples: String {
        get throws {
            let examples = try Block.inDocComments()
            #expect(examples.count >= 14)
            let imports = ["Foundation", "LoginConsole", "LoginOAuth", "LoginTesting"].map {
                "import \($0)"
            }
            let functions = examples.enumerated().map {
                "@MainActor func example\($0)() async throws {\($1)}"
            }
            return (imports + functions).joined(separator: "\n")
        }
    }

    /// Writes the manual's own manifest, with a target added for each program.
    private func writePackage() throws {
        // SwiftPM is stricter with a dependency that has a version than with a path.
        var manifest = try #require(Block.all("swift").first { $0.isManifest }).text
            .replacing(
                #"path: "../loginflow""#,
                with: #"url: "file://\#(folder.path)/loginflow", from: "1.0.0""#)
        manifest += """

            func products(_ names: String...) -> [Target.Dependency] {
                names.map { .product(name: $0, package: "loginflow") }
            }
            package.targets[1].dependencies += products("LoginTesting", "RaceTesting")
            package.targets.append(.target(name: "DocComments", dependencies: products("LoginConsole", "LoginOAuth", "LoginTesting")))

            """
        try folder.write(docCommentExamples, to: "app/Sources/DocComments/Examples.swift")
        for (index, example) in examples.enumerated() {
            let target = example.isTest ? "Tests/ShopTests" : "Sources/Shop"
            try folder.write(example.text, to: "app/\(target)/Example\(index).swift")
        }
        for block in programs {
            let target = try #require(block.program)
            var sources = [target: block.text]
            for diff in diffs where diff.page == block.page {
                sources[target + "-changed"] = block.text.replacing(
                    diff.lines[0].dropFirst(), with: diff.lines[1].dropFirst())
            }
            let product = block.lines[0].dropFirst("import ".count)
            for (name, source) in sources {
                try folder.write(source, to: "app/Sources/\(name)/main.swift")
                manifest +=
                    "package.targets.append(.executableTarget(name: \"\(name)\", dependencies: products(\"\(product)\")))\n"
            }
        }
        try folder.write(manifest, to: "app/Package.swift")
    }
}
