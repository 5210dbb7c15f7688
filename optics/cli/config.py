"""`optics config`: the settings that a run would have."""

import json
from pathlib import Path

import typer

from optics.cli.options import AsJson, Env, ProjectOption, readable_project

app = typer.Typer(help="Show the settings, and where each comes from.", no_args_is_help=True)


@app.callback()
def _group() -> None: ...


@app.command()
def show(project: ProjectOption = Path(), env: Env = None, as_json: AsJson = False) -> None:
    """Show each setting with its value and its level: default, organization, project or environment."""
    from optics.project.config import organization_file
    from optics.report.lines import printable
    from optics.secrets import Secrets

    loaded = readable_project(project, need_config=False, env=env)
    secrets = Secrets(loaded.secrets)
    settings = [setting._replace(value=secrets.scrub(setting.value)) for setting in loaded.settings.entries()]
    for problem in loaded.problems:
        typer.echo(printable(f"Warning: {problem}"), err=True)
    if as_json:
        typer.echo(json.dumps([setting._asdict() for setting in settings], indent=1))
        return
    width = max(len(setting.key) for setting in settings) + 2
    for key, value, level in settings:
        line = printable(f"{key:<{width}}{level:<14}{_in_words(value)}")
        typer.echo(typer.style(line, dim=level == "default"))
    absent = "" if organization_file().is_file() else ", which does not exist"
    typer.echo(f"\nThe organization's file is {organization_file()}{absent}.")


def _in_words(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "none"
    if isinstance(value, dict) and "name" in value:
        return _engine_in_words(value)
    if value in (None, {}):
        return "none"
    return json.dumps(value)


def _engine_in_words(engine: dict[str, object]) -> str:
    """The engine's name, and as JSON whatever else is set for it."""
    text = str(engine["name"])
    details = {key: value for key, value in engine.items() if key != "name" and value}
    if details:
        text += f" {json.dumps(details, ensure_ascii=False)}"
    return text.strip()
