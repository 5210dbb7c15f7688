"""What `optics mute` stores: a `mute.json` for the whole project, and one for each environment.

They are apart from the monitor's state, so that setting one needs no lock.
"""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from optics.errors import Code, OpticsError
from optics.report.files import Warn
from optics.storage import (
    NewerFormat,
    environment_folder,
    local_folder,
    refuse_newer_format,
    write_atomically,
)

FORMAT = 1
LONGEST_MUTE_DAYS = 7
LONGEST_MUTE = LONGEST_MUTE_DAYS * 86400
_FILE = "mute.json"
# Two machines that share the folder may not agree on the time.
_CLOCK_SLACK_SECONDS = 60


@dataclass(frozen=True)
class Mute:
    format: int
    environment: str  # Empty for all of them.
    since: float  # As a Unix time.
    until: float


_ADAPTER = TypeAdapter(Mute)


def set_mute(root: Path, environment: str, seconds: float) -> Mute:
    """Replace the mute. One of 0 seconds ends it, and still tells a run that is under way that it was muted."""
    now = time.time()
    mute = Mute(FORMAT, environment, now, now + seconds)
    path = environment_folder(root, environment) / _FILE
    try:
        local_folder(root)
        _refuse_newer(path)
        write_atomically(path, _ADAPTER.dump_json(mute, indent=1))
    except OSError as error:
        message = f"cannot write {path}: {error.strerror}. Run this as the user that runs the monitor."
        raise OpticsError(Code.MISSING, message) from error
    return mute


def mutes_of(root: Path, environment: str, moment: float, warn: Warn) -> list[Mute]:
    """Return the mutes that apply to this environment, and had not ended by that moment."""
    folders = dict.fromkeys(environment_folder(root, name) for name in ("", environment))
    return _lasting([folder / _FILE for folder in folders], moment, warn)


def every_mute(root: Path, warn: Warn) -> list[Mute]:
    """Return the mutes that last now, of the project and of each environment."""
    local = environment_folder(root, "")
    return _lasting([local / _FILE, *sorted(local.glob(f"environments/*/{_FILE}"))], time.time(), warn)


def _lasting(paths: list[Path], moment: float, warn: Warn) -> list[Mute]:
    mutes = (_read(path, warn) for path in paths)
    return [mute for mute in mutes if mute and mute.until > moment]


def _read(path: Path, warn: Warn) -> Mute | None:
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(stored, FORMAT, path)
        mute = _ADAPTER.validate_python(stored)
        if _is_possible(mute):
            return mute
    except (FileNotFoundError, NotADirectoryError):
        return None
    except NewerFormat as error:
        warn(f"{error} Until then it mutes nothing.")
        return None
    except (OSError, ValueError):
        pass
    warn(f"{path} cannot be read, so it mutes nothing. Delete it, or run 'optics mute --for' again.")
    return None


def _is_possible(mute: Mute) -> bool:
    """Whether the command can have written it. A wrong clock or an edit must not silence alerts for good."""
    has_begun = mute.since <= time.time() + _CLOCK_SLACK_SECONDS
    return has_begun and 0 <= mute.until - mute.since <= LONGEST_MUTE + 1


def _refuse_newer(path: Path) -> None:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return
    refuse_newer_format(stored, FORMAT, path)
