# Each edit that applied is one undo, even with the same value. A new edit drops the redo steps.
email a@b
email a@b
password one
reset
logout
undo
expect password one
undo
expect password ""
undo
expect email a@b
undo
expect email ""
undo
redo
redo
redo
expect password one
email c@d
redo
expect email c@d
