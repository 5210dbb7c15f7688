"""The size of a large run's report.html, and the processor time to make it, open it and search it."""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from optics.drivers.playwright.browsers import system_browser
from optics.history.database import Record
from optics.report.html import html_report
from optics.results import CaseResult, RunResult, Status, StepResult, UsedValue

TESTS, STEPS, RUNS = 2000, 10, 20


def make_report(folder: Path) -> Path:
    step = StepResult("Pay", "Press Element", ["${pay}"], Status.PASSED, 0.1, values=[UsedValue("pay", ["Pay now"])])
    tests = [CaseResult(f"Test {number}", Status.PASSED, 1, steps=[step] * STEPS) for number in range(TESTS)]
    starts = [f"2030-01-{day + 1:02}T12:00:00+00:00" for day in range(RUNS)]
    history = {(test.name, ""): [Record(test.name, "", at, True, False, False, 1) for at in starts] for test in tests}
    began = time.process_time()
    html = html_report(RunResult(status=Status.PASSED, started=starts[-1], tests=tests), folder, history)
    print(f"{len(html.encode()) / 1e6:.1f} MB, made in {time.process_time() - began:.1f} s")
    report = folder / "report.html"
    report.write_text(html, encoding="utf-8")
    return report


def open_and_search(report: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=system_browser()).new_page()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")

        def seconds_so_far() -> float:
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return float(next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime"))

        page.goto(report.as_uri())
        before = seconds_so_far()
        print(f"opened in {before:.1f} s")
        for words in ("p", "pay", "test 1999"):
            page.fill("#search", words)
            after = seconds_so_far()
            print(f"searched for '{words}' in {after - before:.2f} s")
            before = after


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        open_and_search(make_report(Path(scratch)))
