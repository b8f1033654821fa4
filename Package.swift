// swift-tools-version: 6.2

import PackageDescription

/// For the console's per-line path, in release builds: let each app specialise it, and drop the
/// run-time checks that debug builds make. No library product depends on the console.
let tuned: SwiftSetting = .unsafeFlags(
    [
        "-enable-cmo-everything", "-enforce-exclusivity=unchecked",
        "-disable-dynamic-actor-isolation",
    ], .when(configuration: .release))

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
        .executable(name: "loginflow", targets: ["loginflow"]),
        .executable(name: "three-ducks", targets: ["ThreeDucks"]),
    ],
    // Each target names every module whose inlinable code it uses. Otherwise an incremental release
    // build can keep a stale copy.
    targets: [
        .target(name: "Redux"),
        .target(name: "ReduxTesting", dependencies: ["Redux"]),
        .target(name: "Login", dependencies: ["Redux"]),
        // It replaces the process's executors, so no other library or program may link it.
        .target(name: "RaceTesting"),
        .target(name: "Files"),
        .systemLibrary(name: "CEditline", pkgConfig: "libedit", providers: [.apt(["libedit-dev"])]),
        .target(name: "LineEditor", dependencies: ["CEditline", "Files"]),
        .target(
            name: "Console", dependencies: ["Redux", "LineEditor", "Files"], swiftSettings: [tuned]),
        .target(name: "LoginOAuth", dependencies: ["Login", "Redux"]),
        .target(name: "LoginTesting", dependencies: ["Login", "Redux", "ReduxTesting"]),
        .target(
            name: "LoginCLI",
            dependencies: [
                "Console", "Files", "LineEditor", "Login", "LoginTesting", "LoginOAuth",
                "Redux",
                "ReduxTesting",
            ]),
        .executableTarget(name: "loginflow", dependencies: ["LoginCLI"]),
        .executableTarget(
            name: "ThreeDucks", dependencies: ["Console", "Files", "LineEditor", "Redux"]),

        .executableTarget(name: "Benchmarks", dependencies: ["Redux"], path: "Tests/Benchmarks"),
        .executableTarget(
            name: "RaceBenchmark", dependencies: ["RaceTesting"], path: "Tests/RaceBenchmark"),
        .target(
            name: "Fuzzing", dependencies: ["Console", "Files", "LoginCLI"], path: "Tests/Fuzzing"),
        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .testTarget(name: "ReduxTests", dependencies: ["Redux"]),
        .testTarget(
            name: "ReduxTestingTests", dependencies: ["Redux", "ReduxTesting", "TestSupport"]),
        .testTarget(
            name: "LoginTests",
            dependencies: ["Login", "LoginTesting", "Redux", "ReduxTesting"]),
        .testTarget(
            name: "LoginOAuthTests", dependencies: ["Login", "LoginOAuth", "Redux", "TestSupport"]),
        .testTarget(
            name: "ConsoleTests",
            dependencies: ["Console", "Files", "LineEditor", "Redux", "TestSupport"]),
        .testTarget(
            name: "LoginCLITests",
            dependencies: [
                "Console", "Files", "Fuzzing", "Login", "LoginCLI", "LoginTesting",
                "TestSupport",
            ],
            exclude: ["Fixtures"]),
        .testTarget(
            name: "ThreeDucksTests",
            dependencies: ["Redux", "ReduxTesting", "TestSupport", "ThreeDucks"],
            exclude: ["Fixtures"]),
        .testTarget(name: "RaceTestingTests", dependencies: ["Login", "RaceTesting", "Redux"]),
        .testTarget(name: "ManualTests", dependencies: ["TestSupport"]),
    ],
    swiftLanguageModes: [.v6]
)
