# The form can be changed only while signed out.
fake hold login
email demo@example.com
password correct horse
login
email x@y
password other
reset
expect email demo@example.com
expect password correct horse
fake release login
reset
expect status signedIn
expect email demo@example.com
