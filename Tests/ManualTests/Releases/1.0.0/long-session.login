# A working day passes in no time, with an outage in it. Then the server ends the session.
email demo@example.com
password correct horse
login
fake fail refresh network
fake fail refresh server
wait 8h
expect isLoggedIn true
expect requests.refresh 10

fake fail refresh rejected
wait 1h
expect error sessionExpired
