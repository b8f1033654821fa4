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
        .executableTarget(name: "loginflow", dependencies: ["LoginConsole"]),
        .target(name: "Login", dependencies: ["Redux", "ReduxSupport"]),
        .target(
            name: "LoginConsole",
            dependencies: [
                "ReduxConsole", "Files", "LineEditor", "Login", "LoginTesting", "LoginOAuth",
                "Redux", "ReduxSupport", "ReduxTesting",
            ]),
        .target(
            name: "LoginOAuth",
            dependencies: [
                "CCurl", "Login", "Redux",
                .target(name: "CLibmd", condition: .when(platforms: [.linux])),
            ]),
        .target(
            name: "LoginTesting", dependencies: ["Login", "Redux", "ReduxSupport", "ReduxTesting"]),

        .target(name: "Redux", path: "Sources/Libraries/Redux"),
        .target(
            name: "ReduxConsole",
            dependencies: ["Files", "LineEditor", "Redux", "ReduxSupport", "ReduxTesting"],
            path: "Sources/Libraries/ReduxConsole"),
        .target(
            name: "ReduxTesting", dependencies: ["Redux", "ReduxSupport"],
            path: "Sources/Libraries/ReduxTesting"),
        // It redirects the calls of the whole process, so no other library or program may link it.
        .target(name: "RaceTesting", path: "Sources/Libraries/RaceTesting"),

        .target(name: "Files", dependencies: ["Redux"], path: "Sources/Internal/Files"),
        .target(
            name: "LineEditor", dependencies: ["CEditline", "Files"],
            path: "Sources/Internal/LineEditor"),
        .target(
            name: "ReduxSupport", dependencies: ["Redux"], path: "Sources/Internal/ReduxSupport"),
        .systemLibrary(name: "CCurl", path: "Sources/Internal/CCurl"),
        .systemLibrary(name: "CEditline", path: "Sources/Internal/CEditline"),
        .systemLibrary(name: "CLibmd", path: "Sources/Internal/CLibmd"),

        .executableTarget(
            name: "ThreeDucks", dependencies: ["Files", "Redux", "ReduxConsole", "ReduxSupport"],
            path: "Sources/Examples/ThreeDucks"),

        .executableTarget(name: "Benchmarks", dependencies: ["Redux"], path: "Tests/Benchmarks"),
        .executableTarget(
            name: "RaceBenchmark", dependencies: ["RaceTesting"], path: "Tests/RaceBenchmark"),
        .executableTarget(
            name: "SearchBenchmark", dependencies: ["LoginConsole"], path: "Tests/SearchBenchmark"),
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
            dependencies: ["Login", "LoginTesting", "Redux", "ReduxTesting", "TestSupport"],
            swiftSettings: [.define("IN_TEST_TARGET")]),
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
