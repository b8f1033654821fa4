#if os(Linux) && canImport(Glibc) && (arch(x86_64) || arch(arm64)) && !RACE_TESTING_UNSUPPORTED
    /// Records a run's steps for a failure's report.
    final class StepLog {
        /// A log with more lines than this loses its middle.
        private static let lineLimit = 80

        private var rows: [[String]] = []
        private var actors: [(address: UnsafeMutableRawPointer, type: String)] = []
        private var started: Set<Int> = []
        private let symbols = SymbolTable()

        /// The steps, in columns of time, task, actor and function.
        var steps: [String] {
            let half = Self.lineLimit / 2
            let kept =
                rows.count <= Self.lineLimit
                ? rows
                : rows.prefix(half) + [["", "", "", "(\(rows.count - 2 * half) more steps)"]]
                    + rows.suffix(half)
            let widths = (0..<3).map { column in kept.map { $0[column].count }.max() ?? 0 }
            return kept.map { row in
                var line =
                    zip(row, widths).map { $0 + String(repeating: " ", count: $1 - $0.count + 2) }
                    .joined() + row[3]
                while line.last == " " { line.removeLast() }
                return line
            }
        }

        func record(_ job: UnownedJob, _ item: ReadyQueue.QueuedJob, at nanoseconds: Int) {
            let milliseconds = nanoseconds / 1_000_000
            let time = "\(milliseconds / 1000).\(String(1000 + milliseconds % 1000).dropFirst())s"
            let row = [
                time, "task \(item.task + 1)", name(of: item.executor),
                symbols.function(at: job.resumePoints)
                    ?? (started.contains(item.task) ? "" : "starts"),
            ]
            started.insert(item.task)
            // A task that only passes through the pool on its way to an actor has done nothing there.
            if let last = rows.last,
                last == row
                    || (last[...1] == row[...1] && last[2] == "pool"
                        && [row[3], "starts"].contains(last[3]))
            {
                rows.removeLast()
            }
            rows.append(row)
        }

        func note(_ text: String) {
            let escaped = text.unicodeScalars.map {
                $0.properties.generalCategory == .control ? $0.escaped(asASCII: true) : String($0)
            }
            rows.append(["", "", "", "note: " + escaped.joined()])
        }

        func location(of task: UnownedJob, number: Int) -> String {
            "task \(number + 1)"
                + (symbols.function(at: task.resumePoints).map { " in \($0)" } ?? "")
        }

        private func name(of executor: JobExecutor) -> String {
            guard case .actor(let address) = executor else {
                return executor == .mainActor ? "MainActor" : "pool"
            }
            let type = "\(type(of: Unmanaged<AnyObject>.fromOpaque(address).takeUnretainedValue()))"
            if !actors.contains(where: { $0 == (address, type) }) { actors.append((address, type)) }
            let index = actors.filter { $0.type == type }.firstIndex { $0.address == address } ?? 0
            return index == 0 ? type : "\(type) \(index + 1)"
        }
    }
#endif
