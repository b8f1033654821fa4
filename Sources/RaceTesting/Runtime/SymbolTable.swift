#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// Names the program's functions, from the symbol table in its file. The dynamic linker knows
    /// only those that are exported, which the parts of an `async` function are not.
    final class SymbolTable {
        /// The layout of `Elf64_Shdr`.
        private struct ELFSection {
            let name: UInt32
            let kind: UInt32
            let flags: Int
            let address: Int
            let offset: Int
            let size: Int
            let link: UInt32
            let info: UInt32
            let alignment: Int
            let entrySize: Int
        }

        private typealias Demangle =
            @convention(c) (UnsafePointer<CChar>, Int, UnsafeRawPointer?, UnsafeRawPointer?, UInt32)
            -> UnsafeMutablePointer<CChar>?

        private var file = UnsafeMutableRawBufferPointer(start: nil, count: 0)
        private var known: [UInt: String?] = [:]

        init() {
            let descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC)
            defer { close(descriptor) }
            let size = lseek(descriptor, 0, SEEK_END)
            guard size > 0, let start = mmap(nil, size, PROT_READ, MAP_PRIVATE, descriptor, 0),
                start != MAP_FAILED
            else { return }
            file = UnsafeMutableRawBufferPointer(start: start, count: size)
        }

        deinit {
            munmap(file.baseAddress, file.count)
        }

        /// Returns the name of the first function of the user's among `addresses`, or `nil` if
        /// there is none or the program is stripped.
        func function(at addresses: [UInt]) -> String? {
            for address in addresses {
                let name = known[address] ?? demangledName(at: address).flatMap(Self.shorten)
                known[address] = name
                if let name { return name }
            }
            return nil
        }

        /// Shortens `(1) suspend resume partial function for App.Manager.token() async -> …` to
        /// `Manager.token`.
        static func shorten(_ demangled: String) -> String? {
            guard !demangled.contains("thunk"), !demangled.contains("forwarder") else { return nil }
            var text = demangled.replacing(/\((`[^`]*`|\w+) in _[0-9A-F]+\)/) { $0.1 }.replacing(
                " #1(", with: "(")
            // Once brackets are emptied, the last name before one is the outermost function.
            while let group = text.firstRange(of: /\([^()]*\)|<[^<>]*>/) {
                text.replaceSubrange(group, with: text[group].first == "(" ? "\u{1}" : "")
            }
            guard
                let match = text.matches(
                    of: /(\w+)\.((?:(?:`[^`]*`|\w+)\.)*(?:`[^`]*`|\w+))(?:\u{1}|\.getter)/
                ).last,
                !["Swift", "_Concurrency", "RaceTesting"].contains(match.1)
            else { return nil }
            return (text.contains("closure") ? "a closure in " : "") + match.2
        }

        private func demangledName(at address: UInt) -> String? {
            // The program's own entry in the list of libraries starts with where it was loaded.
            guard let start = file.baseAddress,
                let base = dlopen(nil, RTLD_LAZY)?.load(as: UInt.self), address >= base
            else { return nil }
            let sections = UnsafeBufferPointer(
                start: (start + file.load(fromByteOffset: 0x28, as: Int.self)).assumingMemoryBound(
                    to: ELFSection.self),
                count: Int(file.load(fromByteOffset: 0x3C, as: UInt16.self)))
            guard let table = sections.first(where: { $0.kind == 2 }) else { return nil }
            let symbols = UnsafeBufferPointer(
                start: (start + table.offset).assumingMemoryBound(to: ELFSymbol.self),
                count: table.size / MemoryLayout<ELFSymbol>.stride)
            guard let symbol = symbols.first(where: { $0.address == address - base }),
                let demangle = dlsym(nil, "swift_demangle")
            else { return nil }
            let mangled = (start + sections[Int(table.link)].offset + Int(symbol.name))
                .assumingMemoryBound(to: CChar.self)
            guard
                let name = unsafeBitCast(demangle, to: Demangle.self)(
                    mangled, strlen(mangled), nil, nil, 0)
            else { return nil }
            defer { free(name) }
            return String(cString: name)
        }
    }
#endif
