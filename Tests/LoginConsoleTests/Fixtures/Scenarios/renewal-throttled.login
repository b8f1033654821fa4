# A throttled renewal waits out the delay, whoever asks for one.
email demo@example.com
password correct horse
login
fake fail refresh throttled
refresh
expect error none
refresh
fake fail profile rejected
profile
expect profile failed
wait 29s
expect requests.refresh 1
wait 1s
expect requests.refresh 2
