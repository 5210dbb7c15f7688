"""report.html in a real browser."""

import random
import shlex
import shutil

import pytest
from PIL import Image

from optics.report.html import html_report
from optics.results import CaseResult, DraftResult, Failure, RunResult, Status, StepResult, Usage

MARKUP = "</script><img src=x onerror=alert(1)>\"'"


@pytest.fixture
def report(run, page, tmp_path):
    """The file by itself, away from its folder."""
    page.goto(tmp_path.joinpath(shutil.copy(run.report, tmp_path)).as_uri())
    return page


def show(page, folder, result):
    (folder / "report.html").write_text(html_report(result, folder, {}), encoding="utf-8")
    page.goto((folder / "report.html").as_uri())


def names(page):
    return page.locator("#tests > .test:visible > summary b").all_text_contents()


def widths(images):
    return images.evaluate_all("""(images) => Promise.all(images.map(async (image) => {
      image.loading = 'eager';
      await image.decode();
      return image.naturalWidth;
    }))""")


def test_a_failure_explains_itself(report):
    assert report.inner_text("h1") == "2 of 4 tests failed"
    assert report.inner_text(".tiles").split()[::2] == ["4", "2", "1", "0", "2"]
    markup, total = report.locator("#test-1"), report.locator("#test-2")
    assert markup.locator(".value").all_inner_texts() == ["Hello", "<img src=x onerror=alert(1)> *bold* @all"]
    assert total.locator("mark").all_inner_texts() == ["15", "51"]
    for fact in ("modules.csv:4", "Assert Text  css=p", "</script><b>boom", "502"):
        assert fact in total.locator(".failure").inner_text()
    assert widths(total.locator(".failure img")) == [1280]
    assert total.locator("h3").first.inner_text().startswith("Open the shop")
    assert total.locator(".steps > li").evaluate_all("(all) => all.map((step) => step.className)") == [
        "passed",
        "failed",
        "skipped",
    ]
    assert total.locator("svg title").text_content().startswith("Passed 1 of the last 2 runs")
    assert markup.locator("svg").count() == 0


def test_a_heal_shows_before_and_after_and_its_command_works(run, report, tmp_path):
    report.click("#decisions summary")
    heal = report.locator("#decisions .test")
    assert widths(heal.locator("img")) == widths(report.locator("#tests .pair img")) == [1280, 1280]
    assert "Evidence" in heal.inner_text()
    apply, reject = map(shlex.split, heal.locator(".command code").all_inner_texts())
    assert reject == ["optics", "heals", "reject", run.project.heals[0]["id"]]
    copy = shutil.copytree(run.project.folder, tmp_path / "copy")
    assert "added" in run.project.optics(*apply[1:], "--project", copy).stdout


def test_tags_filter_the_tests(page, tmp_path):
    tags = {"Pay": ["Smoke", "two words"], "Browse": ["smoke"], "Export": [MARKUP], "Help": []}
    tests = [CaseResult(name, Status.PASSED, tags=each) for name, each in tags.items()]
    show(page, tmp_path, RunResult(status=Status.PASSED, started="2030-01-31T12:00:00+00:00", tests=tests))
    page.get_by_role("button", name="Smoke 2").click()
    assert names(page) == ["Pay", "Browse"]
    page.get_by_role("button", name=MARKUP).click()
    assert names(page) == ["Pay", "Browse", "Export"]
    page.get_by_role("button", name="Smoke 2").click()
    assert names(page) == ["Export"]
    page.get_by_role("button", name=MARKUP).click()
    page.get_by_role("button", name="two words").click()
    assert names(page) == ["Pay"]


def test_it_works_by_keyboard(report):
    assert names(report) == ["Markup", "Sum", "Browse", "Sign in"]
    for key in ("Tab", "Tab", "Tab", "Enter"):
        report.keyboard.press(key)
    assert names(report) == ["Browse", "Sign in"]
    for key in ("Enter", "/", *"total 51"):
        report.keyboard.press(key)
    assert (names(report), report.inner_text("#shown")) == (["Sum"], "1 of 4")
    for key in ("Tab", "Enter"):
        report.keyboard.press(key)
    assert not report.is_visible("#test-2 .failure")
    for key in ("k", "j", "Enter", "Tab", "Enter"):
        report.keyboard.press(key)
    assert report.is_visible("#zoom img")
    report.keyboard.press("Escape")
    assert not report.is_visible("#zoom img")


def test_it_follows_the_theme_and_fits_a_phone(report):
    def is_dark():
        return report.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 99")

    assert not is_dark()
    report.emulate_media(color_scheme="dark")
    assert is_dark()
    report.click("#theme")
    assert not is_dark()
    report.set_viewport_size({"width": 340, "height": 700})
    report.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true })")
    too_wide = "[...document.querySelectorAll('html, .card')].filter((e) => e.scrollWidth > e.clientWidth).length"
    assert report.evaluate(too_wide) == 0


def test_a_draft_and_a_late_pass_keep_their_text_as_text(page, tmp_path):
    diff = [f"@ {MARKUP}", f"- {MARKUP}", "+ Press Element  Next\u202e"]
    draft = DraftResult(2, "adaptive_heal", cause=MARKUP, diff=diff, cautions=[MARKUP])
    first_try = CaseResult("Late", Status.FAILED, error=Failure("E0201", MARKUP), screenshot="../outside.png")
    Image.new("RGB", (9, 9)).save(tmp_path / "outside.png")
    tests = [
        CaseResult(f"-{MARKUP}", Status.PASSED, healed=True, draft=draft, configuration=name) for name in ("a", "b")
    ]
    tests.append(CaseResult("Late", Status.PASSED, attempts=2, flaky=True, earlier_attempts=[first_try]))
    tests[0].steps = [StepResult("Pay", "Press Element", ["Next"], Status.PASSED, authored=True)]
    tests[0].set_aside = [StepResult("Pay", "Enter Text", status=Status.FAILED, error=Failure("E0201", "No address"))]
    usage = {"authoring": Usage(3, 2400, 90)}
    (tmp_path / "run").mkdir()
    result = RunResult(status=Status.PASSED, project=MARKUP, tests=tests, warnings=[MARKUP], usage_by_purpose=usage)
    show(page, tmp_path / "run", result)
    assert page.inner_text("h1") == "All 3 tests passed, 2 by healing and 1 on a retry"
    assert "authoring: 3 calls, 2,400 tokens in and 90 out" in page.inner_text("header")
    assert page.locator("#decisions .diff > *").all_inner_texts() == [MARKUP, diff[1], "+ Press Element  Next\\u202e"]
    commands = list(map(shlex.split, page.locator("#decisions .command code").all_inner_texts()))
    assert commands == [["optics", "versions", verb, "--", f"-{MARKUP}", "2"] for verb in ("approve", "decline")]
    page.click("#test-1 > summary")
    assert MARKUP in page.locator("#test-1 .attempt").first.inner_text()
    page.click("#test-2 > summary")
    page.click("#test-2 .attempt > summary")
    assert "Press Element Next by the model" in page.inner_text("#test-2")
    assert "No address" in page.inner_text("#test-2 .attempt")
    assert page.locator("main img").count() == 0


def test_pictures_that_all_fit_go_in_as_they_are(page, tmp_path):
    noise = random.Random(7)
    error = Failure("E0201", "Missing")
    tests = [CaseResult(f"Test {n}", Status.FAILED, error=error, screenshot=f"{n}.png") for n in range(50)]
    for test in tests:
        Image.frombytes("RGB", (150, 150), noise.randbytes(67_500)).save(tmp_path / test.screenshot)
    show(page, tmp_path, RunResult(status=Status.FAILED, tests=tests))
    assert (tmp_path / "report.html").read_text().count("data:image/png") == 50


def test_a_large_run_with_many_pictures_stays_small(page, tmp_path):
    noise = random.Random(7)
    steps = [StepResult("Pay", "Press Element", ["${pay}"], Status.PASSED, 0.1)] * 10
    tests = [CaseResult(f"Test {number}", Status.PASSED, steps=steps) for number in range(2000)]
    for number, test in enumerate(tests[:200]):
        test.status, test.error, test.screenshot = Status.FAILED, Failure("E0201", "Missing"), f"{number}.png"
        Image.frombytes("RGB", (200, 150), noise.randbytes(90_000)).save(tmp_path / test.screenshot, compress_level=0)
    show(page, tmp_path, RunResult(status=Status.FAILED, tests=tests))
    assert (tmp_path / "report.html").stat().st_size < 8_000_000
    assert "140 pictures must load from" in page.inner_text("footer")
    assert widths(page.locator("#test-1 img, #test-200 img")) == [200, 200]
    page.fill("#search", "test 1999")
    assert names(page) == ["Test 1999"]
