# The fake works out an answer when it gives it.
fake hold login
email new@example.com
password later
login
fake account New@example.com later
fake release login
expect profile.name New
expect profile.age ""
