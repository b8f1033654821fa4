"""django-oauth-toolkit.

Usage: oauth_server.py PORT [URL_FILE]. Once it is ready, URL_FILE gets its issuer URL, then that of
the same server behind a certificate that nobody trusts.
"""

import datetime
import ipaddress
import pathlib
import ssl
import threading
import urllib.request

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

import hosting
from hosting import HOST

USERS = [
    ("demo@example.com", "correct horse", "Demo User"),
    ("plus+tag@example.com", " p+q&r=s%41 café ", "Plus Tag"),
]
# This server gives each client one grant.
CLIENTS = [
    ("loginflow", "public", "", "password"),
    ("confidential", "confidential", "s3cret+/ &=", "password"),
    ("browser", "public", "", "authorization-code"),
    ("device", "public", "", "urn:ietf:params:oauth:grant-type:device_code"),
]
LOGIN_PAGE = '<form method="post">{% csrf_token %}{{ form.as_p }}<button>Sign in</button></form>'

urlpatterns = []


def pem(key):
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ).decode()


def configure(folder, key, issuer):
    (folder / "login.html").write_text(LOGIN_PAGE)
    hosting.set_up(
        folder,
        ["oauth2_provider", "django.contrib.sessions", "django.contrib.staticfiles"],
        STATIC_URL="/static/",
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [folder],
                "APP_DIRS": True,
            }
        ],
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "OIDC_RP_INITIATED_LOGOUT_ENABLED": True,
            "OIDC_RP_INITIATED_LOGOUT_ALWAYS_PROMPT": False,
            # Without a key it signs users in, but answers a renewal with a 500.
            "OIDC_RSA_PRIVATE_KEY": pem(key),
            "SCOPES": {
                "openid": "OpenID",
                "profile": "Name",
                "email": "E-mail",
                "offline_access": "Staying signed in",
            },
            "ALLOWED_REDIRECT_URI_SCHEMES": ["http", "com.example.shop"],
            "OAUTH_DEVICE_VERIFICATION_URI": f"{issuer}/device/",
            "DEVICE_FLOW_INTERVAL": 1,
            "OAUTH2_VALIDATOR_CLASS": f"{__name__}.Validator",
        },
    )


def __getattr__(name):
    """Django imports the validator by name, and its base class cannot be imported before setup."""
    if name != "Validator":
        raise AttributeError(name)
    from oauth2_provider.oauth2_validators import OAuth2Validator

    class Validator(OAuth2Validator):
        oidc_claim_scope = {**OAuth2Validator.oidc_claim_scope, "roles": "profile"}

        def get_additional_claims(self, request):
            user = request.user
            roles = ["admin"] if user.email == USERS[0][0] else []
            return {"name": user.first_name, "email": user.email, "roles": roles}

    return Validator


def populate():
    from django.contrib.auth.models import User
    from django.contrib.auth.views import LoginView
    from django.urls import include, path
    from oauth2_provider.models import Application

    urlpatterns.append(path("o/", include("oauth2_provider.urls")))
    urlpatterns.append(path("accounts/login/", LoginView.as_view(template_name="login.html")))
    for email, password, name in USERS:
        User.objects.create_user(email, email, password, first_name=name)
    for client_id, client_type, secret, grant in CLIENTS:
        Application.objects.create(
            client_id=client_id,
            client_secret=secret,
            client_type=client_type,
            authorization_grant_type=grant,
            name=client_id,
            redirect_uris="http://127.0.0.1/callback com.example.shop:/signed-in",
            post_logout_redirect_uris="http://127.0.0.1/signed-out com.example.shop:/signed-in",
            algorithm="RS256",
        )


def untrusted_server(folder, key):
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, HOST)])
    now = datetime.datetime.now(datetime.timezone.utc)
    day = datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), False
        )
        .sign(key, hashes.SHA256())
    )
    chain = folder / "chain.pem"
    chain.write_text(pem(key) + certificate.public_bytes(serialization.Encoding.PEM).decode())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain)
    server = hosting.listen(0)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.base_environ["HTTPS"] = "on"
    threading.Thread(target=server.serve_forever, daemon=True).start()

    # It works for a client that trusts it, so a refusal can only be the certificate's fault.
    issuer = f"https://{HOST}:{server.server_port}/o"
    urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=chain)),
    ).open(f"{issuer}/.well-known/openid-configuration").close()
    return issuer


def serve(folder, port, url_file=None):
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    server = hosting.listen(port)
    issuer = f"http://{HOST}:{server.server_port}/o"
    configure(folder, key, issuer)
    populate()
    if url_file:
        pathlib.Path(url_file).write_text(f"{issuer} {untrusted_server(folder, key)}\n")
    print(f"Ready. In another terminal: Scripts/run --server {issuer}")
    print("For `login browser`, add: --client-id browser")
    print(f"For `login device`, add: --client-id device --device-url {issuer}/device-authorization/")
    print("Sign in as {} with the password {}.".format(*USERS[0]), flush=True)
    server.serve_forever()


if __name__ == "__main__":
    hosting.main(serve)
