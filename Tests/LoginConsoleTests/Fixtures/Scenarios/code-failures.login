# A failed code request returns to the code with its error; the password is gone by then.
email otp@example.com
password battery staple
login
expect password ""
fake fail code throttled
code 012345
expect status needsCode
expect error throttled
wait 30s
fake hold code
code 012345
expect error none
expect isLoading true
wait 15s
expect status needsCode
expect error timeout
fake release code
expect status needsCode
cancel
expect error none
expect status signedOut
