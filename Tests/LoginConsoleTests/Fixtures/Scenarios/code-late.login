# The answer to a code that was given up signs nobody in.
email otp@example.com
password battery staple
login
fake hold code
code 012345
cancel
password battery staple
login
code 1
fake release code 1
expect status verifyingCode
fake release code 2
expect error invalidCode
