"""What the test servers share: Django on 127.0.0.1, with a throw-away database."""

import functools
import pathlib
import secrets
import signal
import socketserver
import sys
import tempfile
from wsgiref import simple_server

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

HOST = "127.0.0.1"


class Server(socketserver.ThreadingMixIn, simple_server.WSGIServer):
    daemon_threads = True
    request_queue_size = 64


def set_up(folder, apps, **more):
    """Starts Django and makes its tables. The URLs are the running script's `urlpatterns`."""
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=[HOST, "localhost"],
        ROOT_URLCONF="__main__",
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", *apps],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": folder / "db",
                "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 10},
            }
        },
        # Fast and weak, which suits published passwords.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        **more,
    )
    django.setup()
    call_command("migrate", verbosity=0)


def listen(port):
    """Django need not be set up until the first request, so its settings can name the port."""
    application = functools.cache(get_wsgi_application)
    try:
        return simple_server.make_server(HOST, int(port), lambda *call: application()(*call), Server)
    except (OSError, OverflowError, ValueError) as error:
        sys.exit(f"cannot listen on port {port}: {error}")


def serve_api(name, accounts, port, url_file=None):
    """Serves the API that Scripts/examples/NAME.json describes. URL_FILE gets its URL."""
    server = listen(port)
    url = f"http://{HOST}:{server.server_port}"
    if url_file:
        pathlib.Path(url_file).write_text(f"{url}\n")
    options = f"--server {url} --api Scripts/examples/{name}.json"
    print(f"Ready. In another terminal: Scripts/run {options}\n{accounts}", flush=True)
    server.serve_forever()


def main(serve):
    """Calls `serve` with a temporary folder and the command line's arguments."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory() as path:
        serve(pathlib.Path(path), *sys.argv[1:])
