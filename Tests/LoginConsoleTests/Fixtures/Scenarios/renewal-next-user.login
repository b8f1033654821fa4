# The last user's renewal, failed or not, never lands on the next.
fake account b@example.com b
email demo@example.com
password correct horse
login
fake hold refresh
refresh
logout
email b@example.com
password b
login
refresh
fake fail refresh rejected
fake release refresh 1
expect isLoggedIn true
fake release refresh 2
profile
expect profile.email b@example.com
