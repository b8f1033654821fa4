"""django-allauth's headless API, with TOTP and its lock-out after five wrong passwords.

Usage: allauth_server.py PORT [URL_FILE]
"""

import hosting

PASSWORD = "correct horse"
TOTP_SECRET = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
# A code works once and a lock-out lasts, so a test that causes either needs a user of its own.
PLAIN_USERS = ["demo", "lockout", "lockout2"]
TOTP_USERS = ["totp", "totp2", "totp3"]

urlpatterns = []


def populate():
    from allauth.account.models import EmailAddress
    from allauth.mfa.totp.internal.auth import TOTP
    from django.contrib.auth.models import User

    for name in PLAIN_USERS + TOTP_USERS:
        user = User.objects.create_user(name, f"{name}@example.com", PASSWORD)
        EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
        if name in TOTP_USERS:
            TOTP.activate(user, TOTP_SECRET)


def serve(folder, *arguments):
    hosting.set_up(
        folder,
        ["django.contrib.sessions", "allauth", "allauth.account", "allauth.mfa", "allauth.headless"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "allauth.account.middleware.AccountMiddleware",
        ],
        AUTHENTICATION_BACKENDS=["allauth.account.auth_backends.AuthenticationBackend"],
        ACCOUNT_LOGIN_METHODS={"email"},
        ACCOUNT_SIGNUP_FIELDS=["email*", "password1*"],
        # Every test comes from one address, so only the limit for each account is kept.
        ACCOUNT_RATE_LIMITS={"login": None, "login_failed": "5/5m/key"},
        HEADLESS_ONLY=True,
        HEADLESS_CLIENTS=["app"],
        # A code that is made in the last moment of its period must still count.
        MFA_TOTP_TOLERANCE=1,
    )
    from django.urls import include, path

    urlpatterns.append(path("_allauth/", include("allauth.headless.urls")))
    populate()
    accounts = (
        f"Sign in as demo@example.com or totp@example.com. Password: {PASSWORD}\n"
        f"The second has the TOTP secret {TOTP_SECRET}"
    )
    hosting.serve_api("allauth", accounts, *arguments)


if __name__ == "__main__":
    hosting.main(serve)
