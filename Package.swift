// swift-tools-version: 6.2

import PackageDescription

let package = Package(
    name: "loginflow",
    platforms: [.macOS(.v15), .iOS(.v17), .tvOS(.v17), .watchOS(.v10), .visionOS(.v1)],
    products: [
        .library(name: "Redux", targets: ["Redux"]),
        .library(name: "ReduxTesting", targets: ["Redux", "ReduxTesting"]),
        .library(name: "Login", targets: ["Login"]),
        .library(name: "LoginOAuth", targets: ["LoginOAuth"]),
        .library(name: "LoginTesting", targets: ["LoginTesting"]),
        .library(name: "RaceTesting", targets: ["RaceTesting"]),
        .library(name: "ReduxConsole", targets: ["ReduxConsole"]),
        .library(name: "LoginConsole", targets: ["LoginConsole"]),
        .executable(name: "loginflow", targets: ["loginflow"]),
        .executable(name: "three-ducks", targets: ["ThreeDucks"]),
    ],
    // Each target names every module whose inlinable code it uses. Otherwise an incremental release
    // build can keep a stale copy.
    targets: [
        .target(name: "Redux"),
        .target(name: "ReduxSupport", dependencies: ["Redux"]),
        .target(name: "ReduxTesting", dependencies: ["Redux", "ReduxSupport"]),
        .target(name: "Login", dependencies: ["Redux", "ReduxSupport"]),
        // It redirects the calls of the whole process, so no other library or program may link it.
        .target(name: "RaceTesting"),
        .target(name: "Files"),
        .systemLibrary(name: "CEditline"),
        .target(name: "LineEditor", dependencies: ["CEditline", "Files"]),
        .target(
            name: "ReduxConsole",
            dependencies: ["Files", "LineEditor", "Redux", "ReduxSupport", "ReduxTesting"]),
        .systemLibrary(name: "CCurl"),
        .systemLibrary(name: "CLibmd"),
        .target(name: "LoginOAuth", dependencies: ["CCurl", "Login", "Redux"]),
        .target(
            name: "LoginTesting", dependencies: ["Login", "Redux", "ReduxSupport", "ReduxTesting"]),
        .target(
            name: "LoginConsole",
            dependencies: [
                "ReduxConsole", "Files", "LineEditor", "Login", "LoginTesting", "LoginOAuth",
                "Redux", "ReduxSupport", "ReduxTesting",
                .target(name: "CLibmd", condition: .when(platforms: [.linux])),
            ]),
        .executableTarget(name: "loginflow", dependencies: ["LoginConsole"]),
        .executableTarget(
            name: "ThreeDucks", dependencies: ["Files", "Redux", "ReduxConsole", "ReduxSupport"]),

        .executableTarget(name: "Benchmarks", dependencies: ["Redux"], path: "Tests/Benchmarks"),
        .executableTarget(
            name: "RaceBenchmark", dependencies: ["RaceTesting"], path: "Tests/RaceBenchmark"),
        .executableTarget(
            name: "SearchBenchmark", dependencies: ["LoginTesting"], path: "Tests/SearchBenchmark"),
        .target(
            name: "Fuzzing",
            dependencies: ["Files", "Login", "LoginConsole", "LoginOAuth", "ReduxConsole"],
            path: "Tests/Fuzzing"),
        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .testTarget(name: "ReduxTests", dependencies: ["Redux"]),
        .testTarget(
            name: "ReduxTestingTests", dependencies: ["Redux", "ReduxTesting", "TestSupport"]),
        .testTarget(
            name: "LoginTests",
            dependencies: ["Login", "LoginTesting", "Redux", "ReduxTesting"]),
        .testTarget(
            name: "LoginOAuthTests",
            dependencies: ["Login", "LoginConsole", "LoginOAuth", "Redux", "TestSupport"],
            swiftSettings: [.define("IN_TEST_TARGET")]),
        .testTarget(
            name: "ConsoleTests",
            dependencies: ["ReduxConsole", "Files", "LineEditor", "Redux", "TestSupport"]),
        .testTarget(
            name: "LoginConsoleTests",
            dependencies: [
                "ReduxConsole", "Files", "Fuzzing", "Login", "LoginConsole", "LoginOAuth",
                "LoginTesting",
                "TestSupport",
            ],
            exclude: ["Fixtures"]),
        .testTarget(
            name: "ThreeDucksTests",
            dependencies: ["Redux", "ReduxTesting", "TestSupport", "ThreeDucks"],
            exclude: ["Fixtures"]),
        .testTarget(
            name: "RaceTestingTests",
            dependencies: ["Login", "RaceTesting", "Redux", "ReduxTesting"]),
        .testTarget(name: "ManualTests", dependencies: ["TestSupport"]),
    ],
    swiftLanguageModes: [.v6]
)
