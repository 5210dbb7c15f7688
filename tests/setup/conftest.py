import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

SCRIPTS = Path(sysconfig.get_path("scripts"))


@pytest.fixture
def optics(tmp_path):
    """Runs the real command in an empty folder, with no keys, and returns what it printed."""
    (tmp_path / ".org.yaml").write_text("{}\n")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GOOGLE_", "GEMINI_"))}
    base = inherited | {"OPTICS_ORG_CONFIG": str(tmp_path / ".org.yaml"), "COLUMNS": "300"}

    def run(*args, exits=0, scripts=SCRIPTS, **env):
        command = [scripts / "optics", *args]
        done = subprocess.run(command, cwd=tmp_path, env=base | env, capture_output=True, text=True, timeout=300)
        printed = done.stdout + done.stderr
        assert done.returncode == exits, printed
        assert "Traceback" not in printed
        return done.stdout if "--json" in args else printed

    return run
