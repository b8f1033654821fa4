# A script waits for a request until it times out, and the late answer changes nothing.
fake latency 14.9s
email demo@example.com
password correct horse
login
expect profile loaded
logout
fake latency 20s
password correct horse
login
expect error timeout
wait 1m
expect error timeout
expect status signedOut
