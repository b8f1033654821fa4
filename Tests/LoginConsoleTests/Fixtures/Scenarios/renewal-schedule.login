# Tokens are renewed at nine tenths of their life, for as long as the session lasts.
fake latency 0s
email demo@example.com
password correct horse
login
wait 3239.999s
expect requests.refresh 0
wait 1ms
expect requests.refresh 1
wait 9h
expect requests.refresh 11
profile
expect requests.refresh 11
logout
wait 9h
expect requests.refresh 11
