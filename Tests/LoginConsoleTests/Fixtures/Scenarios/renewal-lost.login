# One renewal at a time. If its answer is lost, the old refresh token is dead.
email demo@example.com
password correct horse
login
fake hold refresh
refresh
refresh
expect requests.refresh 1
wait 60s
expect isLoggedIn true
expect requests.refresh 1
fake resume refresh
wait 20s
expect error sessionExpired
expect email demo@example.com
