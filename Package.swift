// swift-tools-version: 6.2

import PackageDescription

let package = Package(
    name: "loginflow",
    platforms: [.macOS(.v15), .iOS(.v17), .tvOS(.v17), .watchOS(.v10), .visionOS(.v1)],
    products: [
        .library(name: "Redux", targets: ["Redux"]),
        .library(name: "ReduxTesting", targets: ["ReduxTesting"]),
        .library(name: "Login", targets: ["Login"]),
        .library(name: "LoginOAuth", targets: ["LoginOAuth"]),
        .executable(name: "loginflow", targets: ["loginflow"]),
        .executable(name: "three-ducks", targets: ["ThreeDucks"]),
    ],
    targets: [
        .target(name: "Redux"),
        .target(name: "ReduxTesting", dependencies: ["Redux"]),
        .target(name: "Login", dependencies: ["Redux"]),
        .target(name: "Files"),
        .systemLibrary(name: "CEditline", pkgConfig: "libedit", providers: [.apt(["libedit-dev"])]),
        .target(name: "LineEditor", dependencies: ["CEditline", "Files"]),
        .target(name: "Console", dependencies: ["Redux", "LineEditor", "Files"]),
        .target(name: "LoginOAuth", dependencies: ["Login"]),
        .target(name: "LoginExploration", dependencies: ["Login", "ReduxTesting"]),
        .target(
            name: "LoginCLI",
            dependencies: ["Console", "Files", "Login", "LoginExploration", "LoginOAuth"]),
        .executableTarget(name: "loginflow", dependencies: ["LoginCLI"]),
        .executableTarget(name: "ThreeDucks", dependencies: ["Console", "Files", "Redux"]),
    ],
    swiftLanguageModes: [.v6]
)
