# Five wrong passwords throttle an e-mail, known or not. Then the count starts again.
email nobody@example.com
password wrong
login
login
login
login
login
expect error invalidCredentials
wait 20s
login
expect error throttled
wait 9s
expect error throttled
wait 1s
expect error none
login
login
expect error invalidCredentials
expect requests.login 8
