"""Django's admin for a small library, on loopback and with a fresh database. Runs on Django 2.2 to 5.2."""

import argparse
import secrets
import signal
import sys
import tempfile
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

APPS = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
MIDDLEWARE = (
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "library.urls.relabel_sign_in",
)
CONTEXT_PROCESSORS = (
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
)


def configure(database: Path, sign_in_label: str) -> None:
    templates = {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=["127.0.0.1", "localhost"],
        ROOT_URLCONF="library.urls",
        INSTALLED_APPS=[*(f"django.contrib.{app}" for app in APPS), "library"],
        MIDDLEWARE=MIDDLEWARE,
        TEMPLATES=[{**templates, "OPTIONS": {"context_processors": CONTEXT_PROCESSORS}}],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(database)}},
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        # The default hasher spends a third of a second on each sign-in, to guard passwords that are public here.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        STATIC_URL="/static/",
        SIGN_IN_LABEL=sign_in_label,
    )
    django.setup()


def serve(port: int) -> None:
    from django.contrib.auth.models import User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from library.models import restock

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser("admin", "admin@library.test", "read-more-books")
    restock()
    with ThreadedWSGIServer(("127.0.0.1", port), WSGIRequestHandler) as server:
        server.set_app(StaticFilesHandler(get_wsgi_application()))
        print(f"Django {django.get_version()} is serving http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765, help="0 takes a free one")
    parser.add_argument("--database", type=Path, help="a new SQLite file to create and keep")
    parser.add_argument("--sign-in-label", default="Log in", help="relabel the sign-in button, to try healing")
    options = parser.parse_args()
    if options.database and options.database.exists():
        parser.error(f"{options.database} exists. Name a new file.")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory() as folder:
        configure(options.database or Path(folder, "library.sqlite3"), options.sign_in_label)
        serve(options.port)


if __name__ == "__main__":
    main()
