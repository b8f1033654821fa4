# A failed renewal is tried again after 5 s, doubling up to 5 min.
fake latency 0s
email demo@example.com
password correct horse
login
fake fail refresh server
fake fail refresh server
fake fail refresh server
fake fail refresh server
fake fail refresh server
fake fail refresh server
fake fail refresh server
fake fail refresh server
refresh
wait 4999ms
expect requests.refresh 1
wait 1ms
wait 9999ms
expect requests.refresh 2
wait 1ms
wait 19999ms
expect requests.refresh 3
wait 1ms
wait 39999ms
expect requests.refresh 4
wait 1ms
wait 79999ms
expect requests.refresh 5
wait 1ms
wait 159999ms
expect requests.refresh 6
wait 1ms
wait 299999ms
expect requests.refresh 7
wait 1ms
wait 299999ms
expect requests.refresh 8
wait 1ms
expect requests.refresh 9
expect error none
wait 53m
expect requests.refresh 9
