# Each failure returns to the form with its error, and keeps the form. Failures queue up.
fake fail login network
fake fail login server
fake fail login malformed
fake fail login rejected
email demo@example.com
password correct horse
login
expect error network
login
expect error server
login
expect error malformed
login
expect error invalidCredentials
expect password correct horse
login
expect status signedIn
