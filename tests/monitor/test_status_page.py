"""The status page, as a browser shows it. Weeks of runs are made up, and the last test makes real ones."""

import json
import re
import time
from pathlib import Path
from urllib.parse import unquote

import pytest
from rig.project import Project

from optics.history.uptime import Uptime
from optics.monitor.runs import Run
from optics.monitor.state import MonitorState
from optics.monitor.status.page import write_status_page
from optics.monitor.status.record import StatusRecorder
from optics.monitor.watch import Watch
from optics.project.load import load_settings
from optics.results import CaseResult, Failure, RunResult, Status
from optics.secrets import Secrets

HOUR, DAY = 3600, 86400
MIDNIGHT = 21_000 * DAY
STATUSES = {".": Status.PASSED, "F": Status.FAILED, "s": Status.SKIPPED}


class MadeUpRuns:
    def __init__(self, project, tab, monkeypatch):
        self.project, self.tab, self.monkeypatch = project, tab, monkeypatch
        self.now, self.warnings = MIDNIGHT, []

    def add(self, tests, *, after=HOUR, seconds=1, **watch):
        """`tests` gives each name a letter of STATUSES. With none, the run could not start."""
        self.now += after
        watch = Watch(self.project.folder, **watch)
        cases = [CaseResult(name, STATUSES[letter], seconds) for name, letter in tests.items()]
        result = RunResult(tests=cases, error=None if cases else Failure("E0102", "no browser."))
        uptime = Uptime(self.project.folder, watch.environment or "")
        uptime.path.parent.mkdir(parents=True, exist_ok=True)
        with self.monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: self.now)
            recorder = StatusRecorder(uptime, watch, Secrets(), self.warnings.append)
            recorder.add(Run(result, 0), self.now, MonitorState(), [])
        uptime.set_page("status.html", 0)

    def show(self):
        with self.monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: self.now)
            write_status_page(load_settings(self.project.folder), "status.html", Secrets(), self.warnings.append)
        self.tab.clock.set_fixed_time(self.now)
        self.tab.goto((self.project.folder / "status.html").as_uri())
        return self.headline

    def leave_open(self, seconds):
        self.tab.clock.set_fixed_time(self.now + seconds)
        self.tab.clock.run_for(1000)
        return self.headline

    @property
    def headline(self):
        return self.tab.get_attribute("h1", "class"), self.tab.inner_text("#headline")

    @property
    def states(self):
        return dict(zip(*(self.tab.locator(each).all_inner_texts() for each in (".tests h3", ".word")), strict=True))

    def row(self, name):
        row = self.tab.locator(".tests > li", has_text=name)
        bars = row.locator(".bars i").evaluate_all("bars => bars.map(bar => bar.className)")
        return " ".join(row.locator(".figures").inner_text().split()), bars


@pytest.fixture
def runs(project, browser, monkeypatch):
    with browser.new_page() as tab:
        yield MadeUpRuns(project, tab, monkeypatch)


def test_thirty_days_are_counted_and_a_day_with_no_check_is_not_up(runs):
    runs.add({"Pay": "F"}, after=-4 * HOUR, every=8 * HOUR)
    runs.now += 24 * DAY
    # Three runs a day. With E, the run cannot start.
    for number, letter in enumerate("".join(["...", "...", "..F", "FF.", "..E", "EEE"])):
        runs.add({} if letter == "E" else {"Pay": letter}, after=8 * HOUR, seconds=number / 10, every=8 * HOUR)
    runs.add({"Pay": "."}, after=2 * DAY, seconds=0.5, every=8 * HOUR)
    assert runs.show() == ("passing", "The test passes")
    figures, bars = runs.row("Pay")
    assert bars == ["none"] * 22 + ["part", "up", "some", "down", "part", "blind", "none", "part"]
    assert figures == "Uptime 63.15% of 19 runs Not checked in 4 Gaps of 24 d 4 h in all Median 0.5 s 95th 1.3 s"


def test_the_page_turns_stale_while_it_is_open(runs):
    for after in (0, 600, 600, 5, 600):
        runs.add({"Pay": "."}, after=after)
    assert runs.show() == runs.leave_open(20 * 60) == ("passing", "The test passes")
    assert "stale" not in runs.tab.inner_text("body").lower()
    assert runs.leave_open(22 * 60) == ("stale", "This page is stale")
    assert runs.states == {"Pay": "Stale, was passing"}


def test_a_run_that_did_not_get_to_a_test_leaves_no_pass(runs):
    runs.add({"Pay": ".", "Search": ".", "Removed": "F"})
    runs.add({"Pay": ".", "Search": "."})
    assert runs.show() == ("passing", "All 2 tests pass")
    runs.add({"Pay": ".", "Search": "s"})
    assert runs.show() == ("missed", "1 of 2 tests not checked")
    runs.add({})
    assert runs.show() == ("failing", "The tests could not run")
    assert runs.states == {"The run itself": "Failing", "Pay": "Not checked", "Search": "Not checked"}


def test_monitors_with_other_tags_or_environments_share_the_page(runs):
    runs.project.configure(environments={"live": {}})
    runs.add({"Pay": "F"}, tags=["orders"], every=600)
    runs.add({"Home": "."}, after=1, tags=["smoke"], every=600)
    runs.add({"Search": "."}, after=1, environment="live", every=DAY)
    assert runs.show() == ("failing", "1 of 3 tests failing")
    runs.add({"Pay": "."}, after=600, tags=["orders"], every=600)
    assert runs.show() == ("passing", "All 3 tests pass")
    assert runs.leave_open(900) == ("stale", "Some results are stale")
    assert runs.states == {"Pay": "Passing", "Home": "Stale, was passing", "Search": "Passing"}
    runs.add({"Pay": "."}, after=900, tags=["orders"], every=600)
    assert runs.show() == ("stale", "Some results are stale")


def test_a_users_page_is_kept_and_damaged_figures_start_afresh(runs):
    own = "<!doctype html><title>Acme Optics</title>"
    runs.project.write("status.html", own)
    runs.project.write(".optics/local/uptime.sqlite", b"not a database" * 100)
    runs.add({"Pay": "."})
    assert runs.show() == runs.show() == ("passing", "The test passes")
    assert [path.read_text() for path in runs.project.folder.glob("status.html.*")] == [own]
    assert [re.search("start afresh|is kept", each)[0] for each in runs.warnings] == ["start afresh", "is kept"]


def test_real_runs_give_an_unsteady_alert_and_a_page_with_nothing_private(tmp_path, site, webhook, browser):
    project = Project(tmp_path / "shop #1")
    name = "<b>Pay</b> with teapot-0453"
    monitor = {"alerts": [webhook.address], "alert_after": 2, "keep_runs": 1, "status_page": "../www/"}
    project.configure(monitor=monitor, base_url=site.url, variables={"password": "teapot-0453"})
    project.write_tests({name: ["Launch App | /", "Assert Text | css=p | Open | 0.2"]})
    project.write(".optics/local/monitor.json", json.dumps({"format": 1, "standings": {name: {"streaks": [1, 1]}}}))
    site.show("<p>Ana owes 12</p>")
    assert project.optics("monitor", exits=1).printed == ""
    site.show("<p>Open</p>")
    project.optics("monitor")
    [alert] = webhook.alerts
    assert re.search(r"Unsteady: .*\n  It failed 3 of its last 6 runs.*Ana owes 12", alert["message"], re.DOTALL)
    failure = Path(re.search("Report: (.*)", alert["message"])[1])
    assert "Ana owes 12" in failure.read_text(encoding="utf-8")

    page = tmp_path / "www/index.html"
    assert not re.search(f"Ana owes|teapot|hook-key|{site.url}", page.read_text(encoding="utf-8"))
    with browser.new_page(java_script_enabled=False) as tab:
        tab.goto(page.as_uri())
        text = " ".join(tab.inner_text("body").split())
        links = [unquote(link.get_attribute("href")) for link in tab.locator("a").all()]
    assert re.search(r"Last run 20.* UTC <b>Pay</b> with \*{4} Unsteady Uptime 50% of 2 runs", text)
    assert [(page.parent / link).resolve() == failure for link in links] == [True, False, True]
    assert all((page.parent / link).is_file() for link in links)

    project.write("config.yaml", "driver_sources: [never closed\n")
    project.optics("monitor", exits=2)
    assert "The tests could not run" in page.read_text(encoding="utf-8")
    assert "teapot" not in page.read_text(encoding="utf-8")
