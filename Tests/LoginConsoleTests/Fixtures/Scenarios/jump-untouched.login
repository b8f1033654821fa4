# While a past step is in view, the live store goes on.
fake hold login
email demo@example.com
password correct horse
login
jump 0
expect email ""
fake release login
expect status signedOut
expect requests.login 1
jump end
expect status signedIn
