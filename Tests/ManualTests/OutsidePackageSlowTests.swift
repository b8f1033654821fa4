import Foundation
import TestSupport
import Testing

/// Builds the code of this manual, and of each released one, in a package that depends on this one.
struct OutsidePackageSlowTests {
    /// Each manual gets targets of its own, because they use the same names.
    struct Manual {
        let name: String
        let examples: [Block]
        let programs: [Block]
        let transcripts: [Block]
        /// Each changes one line of its page's program, for the transcripts that follow it.
        let diffs: [Block]

        init(name: String, pages: [String]) throws {
            let code = try Block.all("swift", in: pages).filter(\.isExample)
            self.name = name
            diffs = try Block.all("diff", in: pages)
            examples = code.filter { $0.program == nil }
            programs = code.filter { $0.program != nil }
            transcripts =
                try programs.isEmpty
                ? [] : Block.all("console", in: pages).filter { try !$0.programs.isEmpty }
        }
    }

    let folder: Folder
    let manuals: [Manual]

    init() throws {
        folder = try Folder()
        manuals =
            try [Manual(name: "Shop", pages: Block.pages)]
            + Block.releasedPages.enumerated().map { try Manual(name: "Release\($0)", pages: [$1]) }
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
        #expect(outcome.output.contains("Test run with \(manuals.flatMap(\.examples).count) tests"))
        #expect(outcome.output.contains("libswiftCore"))
        #expect(!outcome.output.contains("libedit."))

        for manual in manuals {
            let names = manual.programs.compactMap(\.program)
            #expect(try Set(manual.transcripts.flatMap { try $0.programs }) == Set(names))
            for transcript in manual.transcripts {
                let isChanged = manual.diffs.contains {
                    $0.page == transcript.page && $0.index < transcript.index
                }
                let links = names.map {
                    "ln -s \(program(manual.name, $0))\(isChanged ? "-changed" : "") \($0)"
                }
                try await transcript.checkTranscript(
                    setUp: (links + ["PATH=$PWD:$PATH"]).joined(separator: "\n"))
            }
        }
        try await checkLoginScripts(on: program("Shop", "account"))
    }

    private func program(_ manual: String, _ name: String) -> String {
        "\(folder.path)/app/.build/debug/\(manual)-\(name)"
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

    /// Writes the manual's own manifest, with a target added for each manual and each program.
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
            let libraries = products("LoginOAuth", "LoginTesting", "RaceTesting")
            package.targets[0].dependencies += libraries

            """
        for manual in manuals {
            if manual.name != "Shop" {
                manifest +=
                    "package.targets.append(.testTarget(name: \"\(manual.name)Tests\", dependencies: libraries))\n"
            }
            for (index, example) in manual.examples.enumerated() {
                try folder.write(
                    example.text, to: "app/Tests/\(manual.name)Tests/Example\(index).swift")
            }
            for block in manual.programs {
                let target = try "\(manual.name)-\(#require(block.program))"
                var sources = [target: block.text]
                for diff in manual.diffs where diff.page == block.page {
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
        }
        try folder.write(manifest, to: "app/Package.swift")
    }
}
