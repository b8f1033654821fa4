# A rejected profile joins the renewal in flight, and one profile request is in flight at a time.
email demo@example.com
password correct horse
login
fake hold refresh
refresh
fake fail profile rejected
profile
profile
expect profile loading
expect requests.profile 2
expect requests.refresh 1
fake release refresh
expect profile loaded
expect requests.profile 3
