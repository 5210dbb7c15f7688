"""`optics config`: the settings that a run would have."""

import json
from pathlib import Path

import typer

from optics.cli.options import AsJson, ProjectOption, readable_project

app = typer.Typer(help="Show the settings, and where each comes from.", no_args_is_help=True)


@app.callback()
def _group() -> None: ...


@app.command()
def show(project: ProjectOption = Path(), as_json: AsJson = False) -> None:
    """Show each setting with its value and its level: default, organization or project."""
    from optics.project.config import organization_file
    from optics.report.lines import printable
    from optics.secrets import Secrets

    loaded = readable_project(project, need_config=False)
    secrets = Secrets(loaded.secrets)
    entries = [entry._replace(value=secrets.scrub(entry.value)) for entry in loaded.settings.entries()]
    for problem in loaded.problems:
        typer.echo(printable(f"Warning: {problem}"), err=True)
    if as_json:
        typer.echo(json.dumps([entry._asdict() for entry in entries], indent=1))
        return
    width = max(len(entry.key) for entry in entries) + 2
    for key, value, level in entries:
        line = printable(f"{key:<{width}}{level:<14}{_in_words(value)}")
        typer.echo(typer.style(line, dim=level == "default"))
    absent = "" if organization_file().is_file() else ", which does not exist"
    typer.echo(f"\nThe organization's file is {organization_file()}{absent}.")


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "none"
    if isinstance(value, dict) and "name" in value:
        details = {name: each for name, each in value.items() if name != "name" and each}
        return f"{value['name']} {json.dumps(details, ensure_ascii=False) if details else ''}".strip()
    return value if isinstance(value, str) else "none" if value in (None, {}) else json.dumps(value)
