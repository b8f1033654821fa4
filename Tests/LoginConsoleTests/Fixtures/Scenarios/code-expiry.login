# A challenge lasts five minutes.
email otp@example.com
password battery staple
login
wait 299s
code 1
expect error invalidCode
wait 1s
code 012345
expect error codeExpired
expect status signedOut
