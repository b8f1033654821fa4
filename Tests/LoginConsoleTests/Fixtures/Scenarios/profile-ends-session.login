# If the renewal that a profile needs is rejected, the session ends.
fake fail profile rejected
fake fail refresh rejected
email demo@example.com
password correct horse
login
expect error sessionExpired
expect profile idle
expect requests.logout 0
