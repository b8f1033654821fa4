# A composed and a decomposed accent are different passwords.
fake account a@b "caf\u{E9}"
email a@b
password "cafe\u{301}"
login
expect error invalidCredentials
password "caf\u{E9}"
login
expect isLoggedIn true
