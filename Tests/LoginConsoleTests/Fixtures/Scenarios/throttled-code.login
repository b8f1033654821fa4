# A pause holds for a code as it does for a password.
email otp@example.com
password battery staple
login
fake fail code throttled
code 012345
code 012345
expect requests.code 1
wait 30s
expect error none
code 012345
expect status signedIn
