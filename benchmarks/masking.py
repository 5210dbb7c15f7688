"""What masking costs a run that looks up users one by one, each with a password or each with a nickname.

    python benchmarks/masking.py [--optics PATH] [USERS ...]

Gives the CPU time of the whole command, with its browser, which other work on the machine hardly changes.
"""

import argparse
import hashlib
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MODULES = """module_name,module_step,param_1,param_2,param_3
All,Read Data,${{ids}},users.csv,select=id
All,Run Loop,One,${{id}},${{ids}}
One,Read Data,${{value}},users.csv,id == '${{id}}';select={column}
One,Assert Equality,${{value}},${{value}}
"""


def cpu_seconds(optics: str, users: int, column: str) -> float:
    rows = (f"{user},{hashlib.sha256(bytes(user)).hexdigest()[:12]}-!{user}" for user in range(users))
    files = {
        "config.yaml": "driver_sources: [playwright]",
        "test_cases.csv": "test_case,test_step\nUsers,All",
        "modules.csv": MODULES.format(column=column),
        "users.csv": "\n".join([f"id,{column}", *rows]),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        before = _used_by_children()
        subprocess.run([optics, "execute", folder], check=True, capture_output=True)
        return _used_by_children() - before


def _used_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--optics", default=str(Path(sys.executable).with_name("optics")))
    parser.add_argument("users", nargs="*", type=int, default=[400, 1600])
    options = parser.parse_args()
    for users in options.users:
        plain, secret = (cpu_seconds(options.optics, users, column) for column in ("nickname", "password"))
        print(f"{users} users: {plain:.1f} s with nicknames, {secret:.1f} s with passwords")


if __name__ == "__main__":
    main()
