# For `Scripts/api-server allauth` and allauth.json: a second factor.
# The server takes each code once, so wait 30 seconds between runs.
email totp@example.com
password correct horse
login
expect status needsCode
code wrong
expect error invalidCode

totp GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ
expect profile.email totp@example.com

logout
expect revocation done
