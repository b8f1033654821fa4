"""Usage: type_at_prompt.py PROGRAM SCRIPT

Types a script at a program's prompt, a line at a time, for Scripts/bench to time.
"""

import os
import pty
import sys
import tempfile

program, script = sys.argv[1:]
with tempfile.TemporaryDirectory() as home, open(script, "rb") as lines:
    child, terminal = pty.fork()
    if child == 0:
        os.execve(program, [program], {"HOME": home, "TERM": "dumb"})
    for line in [*lines, b"quit\n"]:
        while not os.read(terminal, 65536).endswith(b"> "):
            pass
        os.write(terminal, line)
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
