# The last user's profile never lands on the next.
fake account b@example.com b
fake hold profile
email demo@example.com
password correct horse
login
logout
email b@example.com
password b
login
fake release profile 1
expect profile loading
wait 15s
expect profile failed
fake release profile 2
expect profile failed
expect error none
