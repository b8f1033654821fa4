#if os(Linux) && arch(x86_64) && canImport(Glibc) && compiler(>=6.3) && !compiler(>=6.4) && !RACE_TESTING_UNSUPPORTED
    import Glibc

    /// Redirects what the loaded libraries import, by rewriting their ELF import slots.
    enum ImportTable {
        /// glibc's `link_map`, as far as it is public.
        private struct LinkMap {
            let base: Int
            let path: UnsafePointer<CChar>
            let dynamicSection: UnsafePointer<(tag: Int, value: Int)>
            let next: UnsafePointer<LinkMap>?
        }

        /// The layout of `Elf64_Rela`.
        private struct Relocation {
            let offset: Int
            let kind: UInt32
            let symbol: UInt32
            let addend: Int

            /// Whether the kind is `R_X86_64_GLOB_DAT` or `R_X86_64_JUMP_SLOT`.
            var isImport: Bool { kind == 6 || kind == 7 }
        }

        /// Points each import in `replacements` at its function, in the libraries whose file name
        /// `isChosen` accepts. The program itself has an empty name.
        static func redirect(
            _ replacements: [String: UnsafeRawPointer], in isChosen: (Substring) -> Bool
        ) {
            var next = dlopen(nil, RTLD_LAZY).map {
                UnsafePointer($0.assumingMemoryBound(to: LinkMap.self))
            }
            while let library = next?.pointee {
                next = library.next
                guard isChosen(String(cString: library.path).split(separator: "/").last ?? "")
                else { continue }
                for (name, slot) in slots(of: library) {
                    guard let replacement = replacements[name] else { continue }
                    let page = UnsafeMutableRawPointer(
                        bitPattern: Int(bitPattern: slot) & -Int(getpagesize()))
                    if mprotect(page, 1, PROT_READ | PROT_WRITE) == 0 { slot.pointee = replacement }
                }
            }
        }

        private static func slots(of library: LinkMap) -> [(
            String, UnsafeMutablePointer<UnsafeRawPointer>
        )] {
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
                .filter { $0.isImport }
            }
            // The tags 5 and 6 are DT_STRTAB and DT_SYMTAB.
            guard let names = UnsafePointer<CChar>(bitPattern: value(of: 5)),
                let symbols = UnsafePointer<ELFSymbol>(bitPattern: value(of: 6))
            else { return [] }
            return relocations.compactMap { relocation in
                UnsafeMutablePointer(bitPattern: library.base + relocation.offset).map {
                    (String(cString: names + Int(symbols[Int(relocation.symbol)].name)), $0)
                }
            }
        }
    }

    /// The layout of `Elf64_Sym`.
    struct ELFSymbol {
        let name: UInt32
        let attributes: UInt32
        let address: UInt
        let size: UInt
    }
#endif
