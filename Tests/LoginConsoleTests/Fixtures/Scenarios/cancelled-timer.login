# The time-out of a cancelled attempt does not end the next one.
fake hold login
email demo@example.com
password correct horse
login
wait 10s
cancel
login
wait 10s
expect status signingIn
wait 5s
expect error timeout
