# Only another e-mail or a reset lifts a throttle, and its timer goes with it.
fake fail login throttled
email demo@example.com
password correct horse
login
password other
email DEMO@example.com
expect error throttled
wait 20s
email otp@example.com
expect error none
fake fail login throttled
login
wait 29s
expect error throttled
reset
expect error none
login
wait 1s
expect error invalidEmail
