"""Searching, filtering, keys and links in report.html."""

import pytest
from playwright.sync_api import expect

from optics.history.database import Record
from optics.report.html import html_report
from optics.results import CaseResult, Failure, Heal, RunResult, Status, StepResult, UsedValue

STARTED = "2030-01-31T12:00:00+00:00"


def step(text, **more):
    return StepResult("Shop", "Press Element", [text], Status.PASSED, **more)


def healed_step(number):
    heal = Heal("memory", f"#old{number}", f"#new{number}", [], element=f"button {number}", confirmed=True)
    return step("Next", healed=True, heal=heal)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Seven heals, which push the forty tests off a small screen."""
    tests = [CaseResult(f"Plain {number}", Status.PASSED, steps=[step("Next")], tags=["plain"]) for number in range(37)]
    tests[30].steps += [*[step("Next")] * 30, step("${item}", values=[UsedValue("item", ["Tea (green)"])])]
    first_try = CaseResult("Late", Status.FAILED, steps=[step("Kettle")], error=Failure("E0201", "Missing"))
    attempts = [first_try, CaseResult("Late", Status.FAILED)]
    tests += [
        CaseResult("Broken", Status.FAILED, error=Failure("E0201", "Missing")),
        CaseResult("Late", Status.PASSED, attempts=3, flaky=True, earlier_attempts=attempts),
        CaseResult("Healed", Status.PASSED, healed=True, steps=list(map(healed_step, range(7)))),
    ]
    history = {(test.name, ""): [Record(test.name, "", STARTED, True, False, False, 1)] * 2 for test in tests}
    report = tmp_path_factory.mktemp("navigation") / "report.html"
    result = RunResult(status=Status.FAILED, started=STARTED, tests=tests)
    report.write_text(html_report(result, report.parent, history), encoding="utf-8")
    return report.as_uri()


@pytest.fixture
def report(page, address):
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(address)
    return page


def names(page, which=""):
    return page.locator(f"#tests > .test{which}:visible > summary b").all_text_contents()


def focused(page):
    return page.evaluate(
        "document.activeElement.matches('summary') && document.activeElement.querySelector('b').textContent"
    )


def test_a_search_opens_and_marks_the_step_and_enter_goes_there(report):
    for key in ("/", *"(green", "Enter"):
        report.keyboard.press(key)
    assert (names(report, "[open]"), focused(report)) == (["Plain 30"], "Plain 30")
    expect(report.locator(".steps mark")).to_have_text("(green")
    expect(report.locator(".steps mark")).to_be_in_viewport()
    report.fill("#search", "kettle")
    assert report.locator("mark:visible").all_inner_texts() == ["Kettle"]
    report.click("#show-all")
    assert (names(report, "[open]"), report.locator("mark").count()) == (["Broken"], 0)


def test_a_search_by_name_opens_nothing_and_a_later_match_is_marked_when_opened(report):
    report.fill("#search", "plain")
    assert (len(names(report)), names(report, "[open]")) == (37, [])
    report.fill("#search", "next")
    report.click("#test-40 > summary")
    expect(report.locator("#test-40 .steps mark")).to_have_text("Next")


def test_a_search_does_not_match_the_charts_words(report):
    report.click("#test-4 > summary")
    expect(report.locator("#test-4 .history")).to_contain_text("Median")
    report.fill("#search", "median")
    assert names(report) == []


@pytest.mark.parametrize("button", ["[data-show=flaky]", "[data-show=passed]", "[data-tag=plain]"])
def test_a_filter_brings_its_tests_onto_the_screen(report, button):
    report.click(button)
    expect(report.locator("#tests > .test:visible > summary").first).to_be_in_viewport(ratio=0.9)


def test_j_and_k_go_through_the_folded_heals(report):
    visited = []
    for key in "jjjjjjjj":
        report.keyboard.press(key)
        visited.append(focused(report))
    assert visited == [*(f"button {number}" for number in range(7)), "Broken"]
    report.reload()
    for key in ("/", "Enter", "k"):
        report.keyboard.press(key)
    assert focused(report) == "button 6"


def test_a_link_opens_its_row_even_if_a_filter_hides_it(page, address):
    page.goto(f"{address}#test-34")
    assert names(page, "[open]") == ["Broken", "Plain 30"]
    expect(page.locator("#test-34 > summary")).to_be_in_viewport()
    # Firefox leaves the focus on the page's body.
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("j")
    assert focused(page) == "Plain 31"
    page.click("[data-show=failed]")
    page.fill("#search", "missing")
    page.evaluate("location.hash = '#test-20'")
    expect(page.locator("#test-20 .steps")).to_be_in_viewport()
    assert (len(names(page)), focused(page)) == (40, "Plain 16")
