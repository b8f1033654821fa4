#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// Redirects what the loaded libraries import, by rewriting their ELF import slots.
    enum ImportTable {
        /// The files whose imports can be redirected.
        enum Library: String {
            case program = ""
            case concurrency = "libswift_Concurrency.so"
            case dispatch = "libswiftDispatch.so"
            case cDispatch = "libdispatch.so"
            case foundation = "libFoundation.so"
            case foundationEssentials = "libFoundationEssentials.so"
            case foundationInternationalization = "libFoundationInternationalization.so"
            case foundationNetworking = "libFoundationNetworking.so"
            case testing = "libTesting.so"
        }

        /// glibc's `link_map`, as far as it is public.
        private struct LinkMap {
            let base: Int
            let path: UnsafePointer<CChar>
            let dynamicSection: UnsafePointer<(tag: Int, value: Int)>
            let next: UnsafePointer<LinkMap>?
        }

        /// The layout of `Elf64_Sym`.
        private struct Symbol {
            let name: UInt32
            let attributes: UInt32
            let address: UInt
            let size: UInt
        }

        /// The layout of `Elf64_Rela`.
        private struct Relocation {
            let offset: Int
            let kind: UInt32
            let symbol: UInt32
            let addend: Int

            /// Whether the kind is `GLOB_DAT` or `JUMP_SLOT`, on x86-64 or on arm64.
            var isImport: Bool { kind == 6 || kind == 7 || kind == 1025 || kind == 1026 }
        }

        private typealias Slot = UnsafeMutablePointer<UnsafeRawPointer>

        /// The slots of each imported function. Nothing changes the table once it is made.
        private nonisolated(unsafe) static let slots: [String: [(library: Library, slot: Slot)]] = {
            var slots: [String: [(library: Library, slot: Slot)]] = [:]
            var next = dlopen(nil, RTLD_LAZY).map {
                UnsafePointer($0.assumingMemoryBound(to: LinkMap.self))
            }
            while let library = next?.pointee {
                next = library.next
                let file = String(cString: library.path).split(separator: "/").last ?? ""
                guard let name = Library(rawValue: String(file)) else { continue }
                for (function, slot) in imports(of: library) {
                    slots[function, default: []].append((name, slot))
                }
            }
            return slots
        }()

        static func isImported(_ name: String, by library: Library) -> Bool {
            slots[name]?.contains { $0.library == library } == true
        }

        /// Makes `libraries` call `replacement`, a C function, wherever they call the function
        /// `name`.
        static func redirect(
            _ name: String, in libraries: [Library], to replacement: some Any
        ) {
            for (library, slot) in slots[name] ?? [] where libraries.contains(library) {
                let page = UnsafeMutableRawPointer(
                    bitPattern: Int(bitPattern: slot) & -Int(getpagesize()))
                guard mprotect(page, 1, PROT_READ | PROT_WRITE) == 0 else { continue }
                slot.pointee = unsafeBitCast(replacement, to: UnsafeRawPointer.self)
            }
        }

        private static func imports(of library: LinkMap) -> [(String, Slot)] {
            func value(of tag: Int) -> Int {
                var entry = library.dynamicSection
                while entry.pointee.tag != tag, entry.pointee.tag != 0 { entry += 1 }
                return entry.pointee.value
            }
            // DT_JMPREL lists functions that are called, and DT_RELA those whose address is taken.
            let relocations = [(table: 23, size: 2), (table: 7, size: 8)].flatMap { tags in
                UnsafeBufferPointer(
                    start: UnsafePointer<Relocation>(bitPattern: value(of: tags.table)),
                    count: value(of: tags.size) / MemoryLayout<Relocation>.stride
                )
                .filter(\.isImport)
            }
            // The tags 5 and 6 are DT_STRTAB and DT_SYMTAB.
            guard let names = UnsafePointer<CChar>(bitPattern: value(of: 5)),
                let symbols = UnsafePointer<Symbol>(bitPattern: value(of: 6))
            else { return [] }
            return relocations.compactMap { relocation in
                UnsafeMutablePointer(bitPattern: library.base + relocation.offset).map {
                    (String(cString: names + Int(symbols[Int(relocation.symbol)].name)), $0)
                }
            }
        }
    }

#endif
