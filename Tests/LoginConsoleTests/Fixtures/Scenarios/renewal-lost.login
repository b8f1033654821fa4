# One renewal at a time. If its answer is lost, the old refresh token is dead.
email demo@example.com
password correct horse
login
fake hold refresh
refresh
refresh
expect requests.refresh 1
wait 15s
expect isLoggedIn true
fake resume refresh
wait 5s
expect error sessionExpired
expect email demo@example.com
