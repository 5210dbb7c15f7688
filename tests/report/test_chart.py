"""The chart of a test's last runs."""

import shutil

import pytest
from playwright.sync_api import expect

from optics.history.database import History
from optics.results import CaseResult, RunResult, Status


def add_run(project, day, *tests):
    result = RunResult(started=f"2020-01-{day:02}T12:00:00+00:00", status=Status.PASSED, tests=list(tests))
    assert History(project.folder).add(result, project.output, 50, pytest.fail)


def bars_of(page, folder, name):
    page.goto((folder / "report.html").as_uri())
    row = page.locator("#tests > .test", has_text=name)
    row.locator("> summary").click()
    expect(row.locator(".bars")).to_be_visible()
    return row.locator(".bars i").evaluate_all("(all) => all.map((bar) => bar.className)")


def test_it_shows_the_tests_own_runs_up_to_the_reports_however_that_was_made(project, page, tmp_path):
    project.env["BROWSER"] = "true"
    project.write_tests({"Rare": ["Sleep | 0"], "Daily": ["Sleep | 0"]})
    add_run(project, 1, CaseResult("Rare", Status.FAILED, 2, healed=True))
    add_run(project, 2, CaseResult("Rare", Status.PASSED, 1, healed=True))
    for day in range(3, 28):
        add_run(project, day, CaseResult("Daily", Status.PASSED, 1))
    project.execute()
    assert bars_of(page, project.output, "Daily") == ["passed"] * 20
    rare = ["failed", "healed", "passed"]
    assert bars_of(page, project.output, "Rare") == rare
    chart = page.locator("#test-1 .history")
    assert chart.inner_text().startswith("Passed 2 of the last 3 runs, healed in 1, since 01 Jan 2020.")
    assert "Jan 1, 2020" in chart.locator("figcaption").inner_text()
    assert chart.locator(".bars i").nth(1).get_attribute("title").startswith("Jan 2, 2020")
    assert page.locator("#legend .key").all_inner_texts() == ["passed", "healed", "flaky", "failed"]

    kept = shutil.copytree(project.output, tmp_path / "kept", ignore=shutil.ignore_patterns("report.html"))
    for shard in "12":
        project.execute("--shard", f"{shard}/2", "--output", tmp_path / "shards" / shard)
    for _ in range(2):
        project.optics("report", "merge", tmp_path / "shards")
        assert bars_of(page, project.output, "Rare") == [*rare, "passed"]
    assert {row["test"]: row["runs"] for row in project.optics("history", "--json").json}["Rare"] == 4
    project.optics("report", "open", kept)
    assert bars_of(page, kept, "Rare") == rare
