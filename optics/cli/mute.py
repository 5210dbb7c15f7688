"""`optics mute`: hold the monitor's alerts back for a while."""

import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from optics.cli.options import ProjectArgument, require_readable
from optics.errors import Code, Exit, OpticsError

if TYPE_CHECKING:
    from optics.monitor.mutes import Mute
    from optics.project.model import Project

_AFTERWARDS = "Tests still run, and the first run afterwards announces what is still wrong."


def mute(
    project: ProjectArgument = Path(),
    duration: Annotated[str | None, typer.Option("--for", metavar="30m", help="For this long, up to 7d.")] = None,
    off: Annotated[bool, typer.Option("--off", help="End the mute now.")] = False,
    env: Annotated[str | None, typer.Option(metavar="NAME", help="Only this environment, and not all.")] = None,
) -> None:
    """Hold the monitor's alerts back, as for a deploy. With no flag, show whether they are."""
    if off and duration is not None:
        raise OpticsError(Code.BAD_PARAMETER, "--for starts a mute and --off ends it. Give only one of them.")
    seconds = None if duration is None else _seconds(duration)
    loaded = _project(project, env)
    if seconds:
        _start(loaded, seconds)
    elif off:
        _end(loaded)
    else:
        _show(loaded)


def _seconds(duration: str) -> float:
    from optics.monitor.mutes import LONGEST_MUTE, LONGEST_MUTE_DAYS
    from optics.project.settings import parse_duration

    # In the config a bare number is seconds, but whoever types 30 here more likely means minutes.
    if number := re.fullmatch(r"\s*([\d.]*[1-9][\d.]*)\s*", duration):
        raise OpticsError(Code.BAD_PARAMETER, f"--for needs a unit, such as {number[1]}m or {number[1]}h.")
    try:
        seconds = parse_duration(duration)
    except ValueError as error:
        raise OpticsError(Code.BAD_PARAMETER, f"--for {error}.") from error
    if not 0 < seconds <= LONGEST_MUTE:
        message = f"--for should be more than 0 and at most {LONGEST_MUTE_DAYS}d. To end a mute, use --off."
        raise OpticsError(Code.BAD_PARAMETER, message)
    return seconds


def _project(folder: Path, env: str | None) -> "Project":
    """A deploy may have broken the config, so only a wrong folder or environment is refused."""
    from optics.project.load import load_settings
    from optics.storage import STATE_FOLDER

    project = load_settings(folder, need_config=True, environment=env)
    if not project.config_file and not (project.root / STATE_FOLDER).is_dir():
        require_readable(project)
    if env is not None and project.environment not in project.settings.environments:
        may_be_unread = not project.config_file or any(problem.source for problem in project.errors)
        if project.settings.environments or not may_be_unread or not project.environment:
            require_readable(project)
        _warn(f"The config cannot be read, so it is not known whether it has the environment '{env}'.")
    return project


def _start(project: "Project", seconds: float) -> None:
    from optics.monitor.mutes import set_mute
    from optics.storage import environment_folder

    started = set_mute(project.root, project.environment, seconds)
    typer.echo(f"{_described(started, project)} {_AFTERWARDS}")
    for other in _mutes(project):
        if other.until > started.until:
            typer.echo(_described(other, project))
    if not _has_been_monitored(environment_folder(project.root, project.environment)):
        scope = _scope(project.environment, project)
        _warn(f"No monitor of {scope} has run in {project.root} yet. A mute does not reach one in another folder.")


def _has_been_monitored(folder: Path) -> bool:
    return (folder / "monitor.json").exists() or any(folder.glob("environments/*/monitor.json"))


def _end(project: "Project") -> None:
    """With no environment named, every environment's own mute ends too."""
    from optics.monitor.mutes import set_mute

    mutes = _mutes(project)
    own = [each for each in mutes if each.environment or not project.environment]
    wider = [each for each in mutes if each not in own]
    for each in own:
        set_mute(project.root, each.environment, 0)
        typer.echo(f"The mute of {_scope(each.environment, project)} has ended.")
    for each in wider:
        typer.echo(f"{_described(each, project)} That holds {project.environment} too. To end it, leave out --env.")
    if wider:
        raise typer.Exit(Exit.PASSED if own else Exit.NOTHING_DONE)
    if not own:
        typer.echo(_not_muted(project))
    if not _show_quiet_hours(project) and own:
        typer.echo("The next run announces what is still wrong.")


def _show(project: "Project") -> None:
    lines = [_described(each, project) for each in _mutes(project)]
    typer.echo("\n".join(lines) or _not_muted(project))
    _show_quiet_hours(project)


def _show_quiet_hours(project: "Project") -> bool:
    """Say so if it is quiet now, and return whether it is."""
    from optics.monitor.silence import quiet_at

    quiet = quiet_at(time.time(), project.settings.monitor.quiet_hours)
    if quiet:
        typer.echo(quiet.in_words())
    return quiet is not None


def _mutes(project: "Project") -> list["Mute"]:
    from optics.monitor.mutes import every_mute, mutes_of

    if project.environment:
        return mutes_of(project.root, project.environment, time.time(), _warn)
    return every_mute(project.root, _warn)


def _described(each: "Mute", project: "Project") -> str:
    from optics.monitor.times import length, local_time

    left = length(each.until - time.time())
    return f"Alerts of {_scope(each.environment, project)} are muted until {local_time(each.until)}, {left} from now."


def _not_muted(project: "Project") -> str:
    where = f" in {project.environment}" if project.environment else ""
    return f"Alerts of {project.root.name}{where} are not muted."


def _scope(environment: str, project: "Project") -> str:
    if environment:
        return f"{project.root.name} in {environment}"
    if project.settings.environments:
        return f"{project.root.name} in all environments"
    return project.root.name


def _warn(warning: str) -> None:
    typer.echo(f"Warning: {warning}", err=True)
