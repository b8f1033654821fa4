# For `Scripts/api-server django` and django.json: a form with a CSRF token, and a session cookie.
email demo@example.com
password wrong horse
login
expect error invalidCredentials

password correct horse
login
expect profile.name Demo User

logout
expect revocation done
