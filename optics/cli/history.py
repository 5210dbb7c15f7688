"""`optics history`: how each test has fared lately."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from optics.cli.options import AsJson, Env, ProjectArgument, settings_in
from optics.errors import Code, OpticsError


def history(
    project: ProjectArgument = Path(),
    env: Env = None,
    as_json: AsJson = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV that is safe to open in a spreadsheet.")] = False,
) -> None:
    """Show each test's pass rate, heal rate, flakiness and times. They cover the runs that are kept."""
    if as_json and csv:
        raise OpticsError(Code.BAD_PARAMETER, "Give --json or --csv, not both.")
    from optics.history.database import History
    from optics.history.stats import as_csv, figures

    loaded = settings_in(project, env)
    table = figures(History(loaded.root, loaded.environment).records())
    if csv:
        typer.echo(as_csv(table), nl=False)
    elif as_json:
        typer.echo(json.dumps(table.to_dict("records"), indent=1))
    elif table.empty:
        typer.echo("There is no history yet. Each 'optics execute' and 'optics monitor' adds to it.")
    else:
        _show(table.to_dict("records"))


def _show(rows: list[dict[Any, Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from optics.report.lines import duration, printable
    from optics.results import CaseResult

    def rate(share: float, ideal: int, style: str) -> Text:
        percent = share * 100
        if share not in (0, 1):
            # Rounding must not turn one failure in a thousand into 100%.
            percent = min(max(percent, 1), 99)
        return Text(f"{percent:.0f}%", "" if share == ideal else style)

    numbers = (Column(name, justify="right") for name in ("Runs", "Pass", "Healed", "Flaky", "Median", "95th"))
    table = Table(Column("Test", overflow="fold"), *numbers, "Last", box=None, pad_edge=False)
    for row in rows:
        table.add_row(
            Text(printable(CaseResult(row["test"], configuration=row["configuration"]).title)),
            str(row["runs"]),
            rate(row["pass_rate"], 1, "red"),
            rate(row["heal_rate"], 0, "yellow"),
            rate(row["flakiness"], 0, "yellow"),
            duration(row["median_seconds"]),
            duration(row["p95_seconds"]),
            Text(row["last_status"], "green" if row["last_status"] == "passed" else "red"),
        )
    Console(highlight=False).print(table)
