# The happy path: sign in, read the profile, sign out.
email demo@example.com
password correct horse
login
expect status signedIn
expect profile.name Demo User
logout
expect status signedOut
