"""Every error of a test, and every attempt at it, in the page, on the console, in JUnit and in the evidence pack."""

import re
import zipfile
from types import SimpleNamespace

import pytest
from junitparser import JUnitXml
from rig.project import Project
from rig.site import Site

# Each hook goes wrong only on the pages that tell it to.
MODULES = {
    "Prepare": ["Launch App | /${page}", "Assert Absence | No stock | 0"],
    "Sign out": ["Execute Script | document.body.append(' Signing out')", "Assert Absence | Locked | 0"],
    "Tidy": ["Assert Absence | Dusty | 0 | soft=true", "Execute Module | Sweep"],
    "Sweep": ["Execute Script | document.body.append(' Sweeping')", "Assert Absence | Crumbs | 0"],
    "Buy": ["Assert Absence | Dear | 0 | soft=true", "Assert Absence | Sold out | 0"],
}
PAGES = {
    "everything": "Dear, Sold out, Locked, Dusty, Crumbs",
    "unprepared": "No stock, Locked",
    "crashed": "Server error, Locked",
    "doubtful": "Dear, Dusty",
    "untidy": "Crumbs",
    "late": "<script>if ((localStorage.n = +(localStorage.n ?? 0) + 1) < 3) document.write('Sold out')</script>",
}
# For each error in turn: the hook that it is from, and a word of it.
ERRORS = {
    "everything": [
        ("", "Dear"),
        ("", "Sold out"),
        ("Teardown", "Locked"),
        ("Last teardown", "Dusty"),
        ("Last teardown", "Crumbs"),
    ],
    "unprepared": [("Setup", "No stock"), ("Teardown", "Locked")],
    "crashed": [("", "Server error"), ("Teardown", "Locked")],
    "doubtful": [("", "Dear"), ("Last teardown", "Dusty")],
    "untidy": [("Last teardown", "Crumbs")],
}


@pytest.fixture(scope="module")
def retried(tmp_path_factory, slow):
    site, project = Site(), Project(tmp_path_factory.mktemp("failures") / "project")
    for name, text in PAGES.items():
        site.show(f"<p>{text}</p>", f"/{name}")
    project.configure(base_url=site.url)
    project.write_suite({"Setup": ["Prepare"], "Teardown": ["Sign out"], "Last teardown": ["Tidy"]}, MODULES)
    project.write("buying.csv", "test_case,test_step,data\nBuy,Buy,pages.csv\n")
    project.write("pages.csv", "\n".join(["page", *PAGES]))
    project.write("errors.csv", "error_code,match_string\n500,Server error\n")
    summary = project.folder.parent / "summary.md"
    project.env["GITHUB_STEP_SUMMARY"] = str(summary)
    printed = project.execute("--strategy", "retry_on_failure", "--max-retries", "2", exits=1).printed
    site.stop()
    return SimpleNamespace(project=project, printed=printed, summary=summary.read_text())


def row_of(page, retried, name):
    page.goto((retried.project.output / "report.html").as_uri())
    row = page.locator("#tests > .test", has_text=f"Buy [{name}]")
    row.evaluate("(row) => { row.open = true }")
    return row


@pytest.mark.parametrize("name", ERRORS)
def test_each_error_shows_once_in_order_with_its_own_picture(retried, page, name):
    panels = row_of(page, retried, name).locator(".failure:visible")
    leads = panels.locator(".lead").all_inner_texts()
    assert len(leads) == len(ERRORS[name])
    for lead, (hook, word) in zip(leads, ERRORS[name], strict=True):
        assert word in lead
        assert re.findall(r"the (?:setup|teardown) '(.+?)' failed", lead) == ([hook] if hook else [])
    pictures = panels.locator("img").evaluate_all("(all) => all.map((image) => image.dataset.picture)")
    assert len(pictures) == len(leads)
    if name == "crashed":
        assert pictures[0] != pictures[1]


@pytest.mark.parametrize("name", ERRORS)
def test_junit_the_console_and_the_pack_have_each_error(retried, name):
    [suite] = JUnitXml.fromfile(str(retried.project.output / "junit_output.xml"))
    [case] = [case for case in suite if case.name == f"Buy [{name}]"]
    console = retried.printed.split(f"FAIL    Buy [{name}]")[1].split("RETRY")[0]
    with zipfile.ZipFile(retried.project.optics("report", "pack").stdout.strip()) as pack:
        steps = pack.read("steps.txt").decode().split(f"Buy [{name}], attempt 3 of 3: failed")[1].split("\n\n")[0]
    for _, word in ERRORS[name]:
        error = re.compile(rf"(E0\d\d\d|\.csv:\d+:) .*'{word}'")
        assert [bool(error.search(text)) for text in (case.result[0].text, console, steps)] == [True] * 3, word


@pytest.mark.parametrize(
    ("name", "cause"), [("crashed", "Server error"), ("unprepared", "No stock"), ("untidy", "Crumbs")]
)
def test_a_teardown_is_named_as_the_cause_only_if_nothing_failed_before_it(retried, name, cause):
    [row] = [row for row in retried.summary.split("<tr>") if f"Buy [{name}]" in row]
    assert cause in row
    assert "&#x27;Locked&#x27;" not in row


def test_attempts_have_labels_and_come_in_order(retried, page):
    for name, last in (("late", "passed"), ("untidy", "failed")):
        attempts = row_of(page, retried, name).locator(".attempt")
        labels = [text.split(" after ")[0] for text in attempts.locator("> summary").all_inner_texts()]
        assert labels == ["Attempt 1 of 3 failed", "Attempt 2 of 3 failed", f"Attempt 3 of 3 {last}"]
        assert attempts.last.locator(".steps").first.is_visible()
    with zipfile.ZipFile(retried.project.optics("report", "pack").stdout.strip()) as pack:
        headings = re.findall(r"Buy \[late\], (.*)", pack.read("steps.txt").decode())
    assert headings == ["attempt 1 of 3: failed", "attempt 2 of 3: failed", "attempt 3 of 3: flaky"]
    [suite] = JUnitXml.fromfile(str(retried.project.output / "junit_output.xml"))
    [listed] = [case.system_out for case in suite if case.name == "Buy [late]"]
    assert re.findall(r"Attempt \d of 3 \w+", listed) == [*labels[:2], "Attempt 3 of 3 passed"]
    assert listed.count("'Sold out'") >= 2
