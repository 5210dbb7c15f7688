import os
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def run_pytest(tmp_path):
    """Runs the real pytest on a file `test_it.py`, with this repository's settings and fixtures."""

    def run(source, *arguments):
        (tmp_path / "test_it.py").write_text(source)
        (tmp_path / "conftest.py").write_text((REPOSITORY / "tests/conftest.py").read_text())
        settings = ["-c", REPOSITORY / "pyproject.toml", "--rootdir", tmp_path, "--confcutdir", tmp_path]
        # Other packages' plugins take longer to load than these tests take to run.
        plugins = ["--disable-plugin-autoload", "-p", "xdist", "-p", "no:cacheprovider"]
        command = [sys.executable, "-m", "pytest", *settings, *plugins, "--basetemp", tmp_path / "temp", *arguments]
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
