/// One call in the user's code.
struct StackFrame: Equatable {
    static let closurePrefix = "a closure in "

    /// A short name, such as `Account.signOut`, `Account.token.setter` or `a closure in main`.
    let function: String
    let address: UInt

    /// The function itself, or the one that contains the closure.
    var declaration: Substring { function.trimmingPrefix(Self.closurePrefix) }

    var isAccessor: Bool {
        !function.hasPrefix(Self.closurePrefix)
            && [".getter", ".setter", ".modify"].contains(where: function.hasSuffix)
    }
}

extension StackFrame {
    /// Shortens `closure #1 in static Manager.token<A>(for:)` to `a closure in Manager.token`.
    init(demangled name: String, address: UInt) {
        let nesting = #/(?:implicit )?closure #\d+ in ?|[$\w]+ #\d+ .*? in /#
        var rest = name.trimmingPrefix(/(?:merged |specialized )+/)
        var isClosure = false
        while let match = rest.prefixMatch(of: nesting) {
            rest = rest[match.range.upperBound...]
            isClosure = true
        }
        let function =
            rest.trimmingPrefix("static ").prefixMatch(of: /(?:`[^`]*`|[^(<@`])*/)?.0 ?? ""
        let isTopLevel = function.isEmpty || function == "async_Main"
        self.init(
            function: (isClosure ? Self.closurePrefix : "") + (isTopLevel ? "main" : function),
            address: address)
    }
}

/// Where a call is in the sources.
struct SourceLine {
    /// The file and line, such as `Account.swift:12`.
    let place: String
    /// The text of the line. It is empty if the file cannot be read.
    let code: String
}
