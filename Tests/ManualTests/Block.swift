import Foundation
import TestSupport
import Testing

/// One fenced block of the README or the manual.
struct Block: CustomTestStringConvertible {
    static let pages: [String] =
        ["\(Project.root)/README.md"] + Project.files(in: "Sources", endingIn: ".md")

    let page: String
    let language: String
    let lines: [String]

    var text: String { lines.joined(separator: "\n") }
    var isManifest: Bool { text.hasPrefix("// swift-tools-version") }
    var needsSwiftUI: Bool { lines.contains("import SwiftUI") }
    var isExample: Bool { text.hasPrefix("import ") && !needsSwiftUI }
    var testDescription: String {
        "\(URL(fileURLWithPath: page).lastPathComponent): \(lines.first ?? "")"
    }

    static func all(_ language: String) throws -> [Block] {
        let blocks = try pages.flatMap { page in
            // Every second piece is inside a fence.
            try Project.read(page).components(separatedBy: "```").enumerated().filter {
                $0.offset % 2 == 1
            }.map { _, piece in
                let lines = piece.components(separatedBy: "\n")
                return Block(page: page, language: lines[0], lines: lines.dropFirst().dropLast())
            }
        }
        let matching = blocks.filter { $0.language == language }
        try #require(!matching.isEmpty)
        return matching
    }
}
