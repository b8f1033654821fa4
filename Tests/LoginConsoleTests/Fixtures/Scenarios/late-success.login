# A success for an attempt that was given up signs nobody in, not even the next attempt.
fake hold login
email demo@example.com
password correct horse
login
logout
expect requests.logout 0
email otp@example.com
login
fake release login 1
expect status signingIn
fake resume login
expect error invalidCredentials
