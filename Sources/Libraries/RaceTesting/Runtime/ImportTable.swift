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
            case synchronization = "libswiftSynchronization.so"
            case testing = "libTesting.so"
        }

        private typealias Slot = UnsafeMutablePointer<UnsafeRawPointer>

        /// The slots of each imported function. Nothing changes the table once it is made.
        private nonisolated(unsafe) static let slots: [String: [(library: Library, slot: Slot)]] = {
            var slots: [String: [(library: Library, slot: Slot)]] = [:]
            var next = dlopen(nil, RTLD_LAZY)?.assumingMemoryBound(to: link_map.self)
            while let library = next?.pointee {
                next = library.l_next
                let file = String(cString: library.l_name).split(separator: "/").last ?? ""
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

        private static func imports(of library: link_map) -> [(String, Slot)] {
            func value(of tag: Int32) -> UInt {
                var entry: UnsafeMutablePointer<Elf64_Dyn> = library.l_ld
                while entry.pointee.d_tag != tag, entry.pointee.d_tag != DT_NULL { entry += 1 }
                return UInt(entry.pointee.d_un.d_val)
            }
            guard let names = UnsafePointer<CChar>(bitPattern: value(of: DT_STRTAB)),
                let symbols = UnsafePointer<Elf64_Sym>(bitPattern: value(of: DT_SYMTAB))
            else { return [] }
            // The first table lists functions that are called, and the second those whose address is taken.
            let relocations = [(DT_JMPREL, DT_PLTRELSZ), (DT_RELA, DT_RELASZ)].flatMap {
                table, size in
                UnsafeBufferPointer(
                    start: UnsafePointer<Elf64_Rela>(bitPattern: value(of: table)),
                    count: Int(value(of: size)) / MemoryLayout<Elf64_Rela>.stride)
            }
            let kinds = [
                R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_JUMP_SLOT,
            ]
            return relocations.filter { kinds.contains(Int32(truncatingIfNeeded: $0.r_info)) }
                .compactMap { relocation in
                    Slot(bitPattern: UInt(library.l_addr + relocation.r_offset)).map {
                        (
                            String(
                                cString: names + Int(symbols[Int(relocation.r_info >> 32)].st_name)),
                            $0
                        )
                    }
                }
        }
    }
#endif
