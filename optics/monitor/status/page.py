"""Writing the status page. Environments that name the same file share it, with a section each."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout
from markupsafe import Markup

from optics.errors import OpticsError
from optics.history import uptime
from optics.monitor.status.rows import STATE_NAMES
from optics.monitor.status.sections import StatusSection, headline, status_section
from optics.monitor.times import length, utc_time
from optics.project.model import Project
from optics.report.files import HTML, Warn
from optics.report.html import page_templates, script_hash
from optics.report.ownership import make_room
from optics.secrets import Secrets
from optics.storage import environment_folder, write_atomically

_HERE = Path(__file__).parent
# A title is not enough to know the page by, since a user's own may have the word Optics in it too.
_OUR_START = '<!doctype html>\n<html lang="en" data-page="optics-status">'
_LOCK_SECONDS = 30


def write_status_page(project: Project, setting: str, secrets: Secrets, warn: Warn) -> None:
    """The page never fails a run, so its errors are only warnings."""
    path = _path_of(project, setting)
    if path == Path(os.path.realpath(project.output_folder / HTML)):
        warn(f"{path} is the report of the latest run, so no status page is written. Change monitor.status_page.")
        return
    try:
        # Another environment's monitor must not write the page between our reading and our writing.
        with FileLock(environment_folder(project.root, "") / "status.lock", timeout=_LOCK_SECONDS):
            page = _render(project, list(_sections(project, path, secrets, warn)))
            make_room(path, warn, _is_status_page)
            write_atomically(path, page)
    except Timeout:
        warn(f"{path} is not written, since another monitor has been at it for {_LOCK_SECONDS} s.")
    except OSError as error:
        warn(f"Cannot write {path}: {error.strerror}. Change monitor.status_page.")
    except OpticsError as error:
        warn(f"{path} is not written: {error}")


def _path_of(project: Project, setting: str) -> Path:
    # Path's own methods raise for an unknown user and for a loop of links.
    return Path(os.path.realpath(project.root / os.path.expanduser(setting)))  # noqa: PTH111


def _sections(project: Project, path: Path, secrets: Secrets, warn: Warn) -> Iterator[StatusSection]:
    local = environment_folder(project.root, "")
    earliest = uptime.days_until(time.time()).start * uptime.DAY_SECONDS
    for file in (*local.glob(uptime.FILE), *sorted(local.glob(f"environments/*/{uptime.FILE}"))):
        try:
            setting = uptime.page_setting(file)
        except OpticsError as error:
            warn(f"The status page may lack an environment: {error}")
            continue
        if setting.path and _path_of(project, setting.path) == path and not _is_removed(setting.environment, project):
            section = status_section(project.root, setting, path, secrets, warn)
            if section.last_run >= earliest:
                yield section


def _is_removed(environment: str, project: Project) -> bool:
    """A broken config may not show its environments."""
    return bool(environment) and environment not in project.settings.environments and not project.errors


def _render(project: Project, sections: list[StatusSection]) -> str:
    templates = page_templates(_HERE)
    templates.filters |= {"utc_time": utc_time, "length_of_time": length}
    script = (_HERE / "status.js").read_text(encoding="utf-8")
    state, words = headline(sections)
    return templates.get_template("status.html.j2").render(
        start=Markup(_OUR_START),
        project=project.root.name,
        state=state,
        headline=words,
        sections=sections,
        utc_time=utc_time,
        state_names=STATE_NAMES,
        days=uptime.DAYS,
        now=time.time(),
        style=Markup((_HERE / "status.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=script_hash(script),
    )


def _is_status_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OUR_START)) in (_OUR_START.encode(), b"")
