"""The example's Django admin, running on a free loopback port."""

import contextlib
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "django_admin"
USERNAME, PASSWORD = "admin", "read-more-books"


class DjangoSite:
    """`python` chooses the version of Django, and `port` lets one site take the place of another."""

    def __init__(self, *, python=sys.executable, sign_in_label="Log in", port=0):
        self._folder = tempfile.TemporaryDirectory()
        self._database = Path(self._folder.name, "library.sqlite3")
        log = Path(self._folder.name, "site.log")
        options = ["--port", str(port), "--database", self._database, "--sign-in-label", sign_in_label]
        with log.open("w") as errors:
            self._process = subprocess.Popen(
                [python, "-B", EXAMPLE / "serve.py", *options], stdout=subprocess.PIPE, stderr=errors, text=True
            )
        greeting = self._process.stdout.readline().split()
        assert greeting, log.read_text()
        self.version, self.url = greeting[1], greeting[-1]
        self.port = int(self.url.rpartition(":")[2])

    def rows(self, sql):
        with contextlib.closing(sqlite3.connect(self._database)) as database:
            return database.execute(sql).fetchall()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.communicate()
        self._folder.cleanup()
