# An undo acts as any edit, so it never brings back a throttle without its timer.
fake fail login throttled
email demo@example.com
password correct horse
login
password other
undo
expect error throttled
reset
undo
expect error none
expect password correct horse
login
expect isLoggedIn true
