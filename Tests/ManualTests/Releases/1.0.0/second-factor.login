# A wrong code can be tried again, but not for ever.
email otp@example.com
password battery staple
login
expect status needsCode
code 000000
expect error invalidCode

wait 5m
code 012345
expect error codeExpired

password battery staple
login
code 012345
expect profile.name Otp User
