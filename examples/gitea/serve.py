"""Serves a new, empty Gitea on this machine, with one user. All that it stores is removed when it stops."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

USER, PASSWORD = "ana", "plant-more-trees"
SETTINGS = """
RUN_MODE = prod
# Containers often have no other user.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true

[database]
DB_TYPE = sqlite3

[security]
INSTALL_LOCK = true

[cron.update_checker]
ENABLED = false

[log]
LEVEL = Warn
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=3000)
    parser.add_argument("--gitea", default="gitea", help="the program, if it is not on the PATH")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "app.ini")
        settings.write_text(SETTINGS.format(port=options.port), encoding="utf-8")
        gitea = [options.gitea, "--work-path", folder, "--config", str(settings)]
        user = [
            "--username",
            USER,
            "--password",
            PASSWORD,
            "--email",
            "ana@example.com",
            "--must-change-password=false",
        ]
        environment = os.environ | {"GITEA_CUSTOM": folder}
        subprocess.run([*gitea, "migrate"], env=environment, check=True)
        subprocess.run([*gitea, "admin", "user", "create", *user], env=environment, check=True)
        with subprocess.Popen([*gitea, "web"], env=environment) as server:
            try:
                server.wait()
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
