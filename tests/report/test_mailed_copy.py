"""report.html away from its folder."""

import random
import shutil

from PIL import Image
from playwright.sync_api import expect

from optics.results import CaseResult, Failure, RunResult, Status, StepResult

FAILURE = Failure("E0201", "Missing")


def mailed(project, result, tmp_path):
    project.write("execution_output/results.json", result.to_json())
    project.optics("report", "pack")
    return tmp_path.joinpath(shutil.copy(project.output / "report.html", tmp_path))


def test_the_pictures_nearest_a_failure_are_kept_and_the_others_say_where_they_are(project, browser, tmp_path):
    noise = random.Random(7)
    (project.output / "screenshots").mkdir(parents=True)

    def pictured(number):
        name = f"screenshots/step-{number:08x}.png"
        Image.frombytes("RGB", (200, 150), noise.randbytes(90_000)).save(project.output / name, compress_level=0)
        return StepResult("Shop", "Press Element", [str(number)], Status.PASSED, screenshot=name)

    tests = [CaseResult("Passing", Status.PASSED, steps=list(map(pictured, range(10))))]
    for first in (100, 200):
        steps = list(map(pictured, range(first, first + 40)))
        steps[-1].status, steps[-1].error = Status.FAILED, FAILURE
        tests.append(CaseResult("Failing", Status.FAILED, steps=steps, error=FAILURE, screenshot=steps[-1].screenshot))
    (project.output / tests[1].screenshot).unlink()
    # Not the fixture's page, for which a picture that does not load is an error.
    with browser.new_page(offline=True) as page:
        page.goto(mailed(project, RunResult(status=Status.FAILED, tests=tests), tmp_path).as_uri())
        expect(page.locator("#test-1 .failure .absent")).to_contain_text(tests[1].screenshot)
        for row in ("#test-1", "#test-2"):
            sources = page.locator(f"{row} .steps img").evaluate_all("(all) => all.map((image) => image.src)")
            embedded = [source.startswith("data:") for source in sources]
            assert (embedded[:5], embedded[-25:]) == ([False] * 5, [True] * 25)
        page.locator("#test-1 .steps summary").first.click()
        expect(page.locator("#test-1 .steps .absent:visible")).to_contain_text("screenshots/step-00000064.png")


def test_the_page_source_is_in_the_file_as_text(run, page, tmp_path):
    page.goto(tmp_path.joinpath(shutil.copy(run.report, tmp_path)).as_uri())
    page.click("#test-2 .source > summary")
    source = page.locator("#test-2 .source pre")
    assert "<p>Total: 51 EUR</p>" in source.inner_text()
    assert "<script>console.error(" in source.inner_text()
    assert source.locator("*").count() == 0
    assert page.locator("a:not([href^='#'])").count() == 0


def test_a_page_source_that_does_not_fit_or_is_not_the_runs_is_only_named(project, page, tmp_path):
    sources = {
        "captures/small-00000001.txt": "<input type=hidden value=x9Kq2LmZ7pW4rT1vB8>Small",
        "captures/large-00000002.txt": "Large " * 100_000,
        "notes.txt": "The user's own",
    }
    tests = []
    for name, text in sources.items():
        project.write(f"execution_output/{name}", text)
        step = StepResult("Shop", "Press Element", status=Status.FAILED, error=FAILURE, page_source=name)
        tests.append(CaseResult(name, Status.FAILED, steps=[step], error=FAILURE))
    page.goto(mailed(project, RunResult(status=Status.FAILED, tests=tests), tmp_path).as_uri())
    assert page.locator("pre").all_text_contents() == ["<input type=hidden value=****>Small"]
    assert "captures/large-00000002.txt is in the run's folder" in page.inner_text("#test-2 .failure")
