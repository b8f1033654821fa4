# Whatever becomes of the logout request changes nothing.
email demo@example.com
password correct horse
login
fake hold logout
logout
expect status signedOut
password correct horse
login
fake fail logout server
wait 15s
fake release logout
expect status signedIn
expect error none
