"""The crontab line for a project."""

import os
import shlex
import sys
from pathlib import Path

from optics.errors import Code, OpticsError
from optics.monitor.configuration import environment_of
from optics.project.load import load_settings
from optics.project.settings import ModelOptions

# Cron does not read a shell's profile. These name places and are no secret, so the line carries them.
_CARRIED = ("OPTICS_ORG_CONFIG", "XDG_CONFIG_HOME", "PLAYWRIGHT_BROWSERS_PATH")
_SET_BY_CRON = ("HOME", "LOGNAME", "USER", "PATH", "SHELL")


def cron_line(root: Path, seconds: float) -> str:
    program = Path(sys.argv[0]).absolute()
    words = [sys.executable, "-m", "optics"] if program.suffix == ".py" else [str(program)]
    settings = [f"{name}={shlex.quote(value)}" for name, value in _carried().items()]
    command = " ".join([*settings, shlex.join([*words, "monitor", str(root)])])
    if "\n" in command or "\\" in command:
        message = "cron cannot take a path with a line break or a backslash. Move the project, or use --every."
        raise OpticsError(Code.BAD_PARAMETER, message)
    # Cron ends the command at a bare percent sign, even inside quotes.
    return f"{_schedule(seconds)} " + command.replace("%", "\\%")


def missing_under_cron(root: Path) -> list[str]:
    """What is wrong with the settings once this shell's variables are gone."""
    bare = {name: os.environ[name] for name in _SET_BY_CRON if name in os.environ} | _carried()
    with environment_of(bare):
        project = load_settings(root, need_config=True)
        left = set(os.environ)
    problems = [str(problem) for problem in project.problems if not problem.warning]
    settings = project.settings
    for engine in settings.llm_models if settings.ai_self_heal or settings.self_maintenance.strategy != "off" else ():
        key = ModelOptions.model_validate(engine.capabilities).api_key_env or f"{engine.name.upper()}_API_KEY"
        if key in os.environ and key not in left:
            problems.append(f"{key} is set only in this shell. Add it to .env.")
    return problems


def _carried() -> dict[str, str]:
    values = {name: value for name in _CARRIED if (value := os.environ.get(name))}
    # To Playwright, 0 means inside its own package.
    return {name: value if value == "0" else str(Path(value).expanduser().absolute()) for name, value in values.items()}


def _schedule(seconds: float) -> str:
    minutes, hours = seconds / 60, seconds / 3600
    if minutes in (1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30):
        return f"{_every(minutes)} * * * *"
    if hours in (1, 2, 3, 4, 6, 8, 12):
        return f"0 {_every(hours)} * * *"
    if hours == 24:
        return "0 0 * * *"
    message = "cron repeats evenly only at whole minutes that divide an hour, or hours that divide a day."
    raise OpticsError(Code.BAD_PARAMETER, f"{message} Use such as 5m, 15m or 2h, or --every without --print-cron.")


def _every(count: float) -> str:
    return "*" if count == 1 else f"*/{count:.0f}"
