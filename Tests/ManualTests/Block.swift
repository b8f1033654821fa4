import Foundation
import TestSupport
import Testing

/// One fenced block of the README or the manual.
struct Block: CustomTestStringConvertible {
    static let pages =
        ["\(Project.root)/README.md"] + Project.files(in: "Sources", endingIn: ".md")

    let page: String
    /// Its place among the blocks of its page.
    let index: Int
    let language: String
    let lines: [String]

    var text: String { lines.joined(separator: "\n") }
    var isManifest: Bool { text.hasPrefix("// swift-tools-version") }
    var needsSwiftUI: Bool { lines.contains("import SwiftUI") }
    var isExample: Bool { text.hasPrefix("import ") && !needsSwiftUI }
    var isTest: Bool { lines.contains("import Testing") }
    /// The name of the program that the block is, if it is one.
    var program: String? { text.firstMatch(of: /ConsoleApp<.*>\("(\w+)"/).map { String($0.1) } }
    var testDescription: String {
        "\(URL(fileURLWithPath: page).lastPathComponent): \(lines.first ?? "")"
    }

    static func all(_ language: String) throws -> [Block] {
        let blocks = try pages.flatMap { page in
            // Every second piece is inside a fence.
            try Project.read(page).components(separatedBy: "```").enumerated().filter {
                $0.offset % 2 == 1
            }.map { index, piece in
                let lines = piece.components(separatedBy: "\n")
                return Block(
                    page: page, index: index, language: lines[0],
                    lines: lines.dropFirst().dropLast())
            }
        }
        let matching = blocks.filter { $0.language == language }
        try #require(!matching.isEmpty)
        return matching
    }

    /// The example of each doc comment that has one.
    static func inDocComments() throws -> [String] {
        try Project.files(in: "Sources", endingIn: ".swift").flatMap { file in
            try Project.read(file).components(separatedBy: "/// ```").filter {
                $0.hasPrefix("swift\n")
            }
            .map { $0.dropFirst("swift".count).replacing(/\n *\/\/\/ ?/, with: "\n") }
            .map(String.init)
        }
    }

    /// The manual's own programs that a transcript runs.
    var programs: [String] {
        get throws {
            try Block.all("swift")
                .filter { $0.page == page }.compactMap(\.program).filter(text.contains)
        }
    }

    func checkTranscript(setUp: String = "") async throws {
        let isInput = { (line: String) in line.hasPrefix("$ ") || line.hasPrefix("> ") }
        let commands = lines.filter(isInput).map {
            String($0.dropFirst(2)).replacing("Scripts/run", with: "loginflow")
        }
        let outcome = try await run((["exec 2>&1", setUp] + commands).joined(separator: "\n"))
        #expect(outcome.lines == lines.filter { !isInput($0) })
    }
}
