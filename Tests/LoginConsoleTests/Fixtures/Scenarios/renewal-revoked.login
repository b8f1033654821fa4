# The tokens that a renewal brings after logout are revoked too.
email demo@example.com
password correct horse
login
fake hold refresh
fake hold logout
refresh
expect renewal inFlight
logout
wait 14s
fake release refresh
expect requests.logout 2
fake release logout 1
# The second revocation has a time-out of its own.
wait 14s
expect revocation pending
fake release logout 2
expect revocation done
expect status signedOut
