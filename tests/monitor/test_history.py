import csv
import io
import sqlite3
from contextlib import closing

from optics.history.database import History
from optics.results import CaseResult, RunResult, Status

FORMULA = '=HYPERLINK("x");@SUM(1) [red]'


def add(project, *tests, keep_runs=50):
    warnings = []
    History(project.folder).add(RunResult(tests=list(tests)), project.output, keep_runs, warnings.append)
    return warnings


def test_figures_cover_the_runs_that_are_kept(project):
    assert project.optics("history", "--json").json == []
    for number, letter in enumerate("FFpFhp"):
        status = Status.FAILED if letter == "F" else Status.PASSED
        phone = CaseResult(FORMULA, Status.PASSED, 1, configuration="phone", flaky=number == 5)
        add(project, CaseResult("Pay", status, number, healed=letter == "h"), phone, CaseResult("Left"), keep_runs=4)
    pay, formula = project.optics("history", "--json").json
    rates = {"pass_rate": 0.75, "heal_rate": 0.25, "flakiness": 0.5, "median_seconds": 3.5, "p95_seconds": 4.85}
    assert pay == {"test": "Pay", "configuration": "", "runs": 4, "last_status": "passed", "last_run": ""} | rates
    assert (formula["test"], formula["configuration"], formula["flakiness"]) == (FORMULA, "phone", 0.25)
    rows = list(csv.DictReader(io.StringIO(project.optics("history", "--csv").stdout)))
    assert [row["test"] for row in rows] == ["Pay", "'=HYPERLINK(\"x\");'@SUM(1) [red]"]
    shown = project.optics("history").stdout.splitlines()
    assert shown[1].split() == ["Pay", "4", "75%", "25%", "50%", "3.5", "s", "4.8", "s", "passed"]
    assert shown[2].startswith(f"{FORMULA} [phone]")


def test_a_damaged_history_is_set_aside_and_a_newer_one_is_left_alone(project):
    history, test = History(project.folder), CaseResult("Pay", Status.PASSED)
    project.write(history.path, b"not a database" * 100)
    assert "was damaged" in add(project, test)[0]
    assert history.path.with_suffix(".damaged").read_bytes().startswith(b"not a database")
    assert len(history.records()) == 1
    with closing(sqlite3.connect(history.path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = history.path.read_bytes()
    assert "Upgrade Optics" in add(project, test)[0]
    assert history.path.read_bytes() == before
