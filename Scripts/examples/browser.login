# The person approves an attempt that the app has given up, and then the one that it waits for.
login browser
cancel
login device
expect approval.code WDJB-MJHT

fake approve otp@example.com 1
expect status signingIn

fake approve demo@example.com 2
expect email demo@example.com
expect isLoggedIn true
