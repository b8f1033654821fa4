# Hold the answers to choose their order: the first attempt fails after the second has begun.
fake hold login
email demo@example.com
password wrong horse
login
cancel
password correct horse
login
expect isLoading true

fake release login 1
expect isLoading true
expect error none

fake release login 2
expect isLoggedIn true
