# A rejected token is renewed, and the profile tried once more: only once.
fake fail profile rejected
email demo@example.com
password correct horse
login
expect profile loaded
expect requests.refresh 1
expect requests.profile 2
fake fail profile rejected
fake fail profile rejected
profile
expect profile failed
expect profile.name ""
expect requests.refresh 2
expect requests.profile 4
expect isLoggedIn true
