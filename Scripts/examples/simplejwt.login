# For `Scripts/api-server simplejwt` and simplejwt.json: each renewal replaces the refresh token.
email demo@example.com
password correct horse
login
expect profile.name Demo User

refresh
refresh
expect renewal scheduled
expect requests.refresh 2

logout
expect revocation done
