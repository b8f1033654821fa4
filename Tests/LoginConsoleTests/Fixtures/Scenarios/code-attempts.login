# A challenge lasts five wrong codes.
email otp@example.com
password battery staple
login
code 1
code 2
code 3
code 4
code 5
expect error invalidCode
code 012345
expect error codeExpired
