"""Assert Screenshot on each driver and browser: one run writes the baselines, and the next meets changed pages."""

from dataclasses import replace

import pytest
from PIL import Image
from rig.browsers import stage_on
from rig.scenes import Scene
from rig.selection import needed_of

SPINNER = """<style>@keyframes turn { to { rotate: 1turn } }</style>
<div style='width:40px;height:40px;background:teal;animation:turn 1s linear infinite'></div>"""
CLOCK = "<span id=clock></span><script>setInterval(() => clock.innerText = `${performance.now() | 0} ms`, 20)</script>"
HEADER = "<header style='position:fixed;top:0;left:0;right:0;height:90px;background:navy'></header>"
SHORT_BODY = "<style>html, body { height: 100% }</style>"
SCROLLED = "Execute Script | tell('scrolled ' + [...document.all].some((element) => element.scrollTop))"


def rows(changed=None):
    lines = (f"<div style='height:30px'>Row {'X' if number == changed else number}</div>" for number in range(60))
    return f"<div id=it>{''.join(lines)}</div>"


def in_pane(content):
    return (
        f"<main style='height:500px;overflow:auto'><h1 style='position:sticky;top:0;background:red'>Rows</h1>{content}"
    )


def in_frame(content):
    return f'<div style=height:900px></div><iframe height=700 srcdoc="{content}"></iframe>'


def case(before, page, more="", fails=None, then=(), events=None):
    """`before` is the page of the baseline. `more` has the step's cells after the name."""
    return before, Scene(page, [f"Assert Screenshot | NAME{more and ' | ' + more} | timeout=0", *then], events, fails)


SMALL = "<p style='font:11px sans-serif;color:#999'>Total {}</p>"
SHAPE = (
    "<div style='width:200px;height:80px;border-radius:30px;background:{};transform:translate({}px) rotate(.01deg)'>"
)
BOX = "<div style=height:2000px></div><div id=it style='width:{}px;height:60px;background:{}'></div>"
LIVELY = f"{SPINNER}<input autofocus><p>Ready</p>"
CASES = {
    "a spinner and a caret": case(LIVELY, LIVELY),
    "one digit": case(SMALL.format(8), SMALL.format(3), fails="pixels differ"),
    "a comma for a dot": case(SMALL.format("1.250"), SMALL.format("1,250"), fails="does not look like"),
    "anti-aliasing": case(SHAPE.format("teal", 0), SHAPE.format("teal", 0.1)),
    "a paler shade": case(SHAPE.format("#eee", 0), SHAPE.format("#f8f8f8", 0), fails="pixels differ"),
    "within the tolerance": case(SMALL.format(8), SMALL.format(3), "tolerance=0.01%"),
    "a mask": case(f"<h1>Shop</h1>{CLOCK}", f"<h1>Shop</h1>{CLOCK}", "mask=css=#clock"),
    "beside a mask": case(f"<h1>Shop</h1>{CLOCK}", f"<h1>Stop</h1>{CLOCK}", "mask=css=#clock", "pixels differ"),
    "off the screen": case(
        BOX.format(90, "teal"),
        "<h1>News</h1>" + BOX.format(90, "teal"),
        "css=#it",
        None,
        [SCROLLED],
        ["scrolled false"],
    ),
    "another size": case(BOX.format(90, "teal"), BOX.format(91, "teal"), "css=#it", "91 by 60 pixels"),
    "tall": case(HEADER + rows(), HEADER.replace("navy", "red") + rows(), "css=#it"),
    "tall, changed under the header": case(HEADER + rows(), HEADER + rows(1), "css=#it", "pixels differ"),
    "tall in a pane, changed at its end": case(in_pane(rows()), in_pane(rows(59)), "css=#it", "pixels differ"),
    "a page that is longer than its body": case(
        SHORT_BODY + rows(), SHORT_BODY + rows(59), "css=body", "pixels differ"
    ),
    "tall in a frame": case(in_frame(rows()), in_frame(rows()), "css=#it", None, [SCROLLED], ["scrolled false"]),
}


# Comparing is the same on every driver, so Selenium gets only the cases about taking the picture.
ON_SELENIUM = ["a spinner and a caret", "tall in a frame"]


def play(stage, chosen):
    """Cases with the same earlier page share its baseline."""
    scenes, names, tests = {}, {}, {}
    for name, (before, scene) in needed_of({name: CASES[name] for name in chosen}).items():
        picture = names.setdefault(before, name)
        scenes[name] = replace(scene, steps=[step.replace("NAME", picture) for step in scene.steps])
        address = stage.site.show(before, f"/before-{len(scenes)}")
        tests.setdefault(picture, [f"Launch App | {address}", scenes[name].steps[0]])
    stage.project.write_tests(tests)
    stage.project.execute("--update-baselines")
    for path in stage.project.folder.glob("baselines/*/tall*.png"):
        assert_rows_are_whole(Image.open(path))
    return stage.play(scenes)


def assert_rows_are_whole(picture):
    """Every row is at its own place, with nothing over it."""
    assert picture.height == 1800
    ink = picture.convert("L").point(lambda level: 255 * (level < 250))
    strips = [ink.crop((0, top, 200, top + 30)).getbbox() for top in range(0, 1800, 30)]
    assert len({strip and strip[3] for strip in strips}) == 1, strips
    assert strips[0][2] < 100


@pytest.fixture(scope="module")
def on_playwright(tmp_path_factory, slow):
    with stage_on("playwright", tmp_path_factory.mktemp("playwright")) as stage:
        return play(stage, CASES)


@pytest.fixture(scope="module", params=["chrome", "firefox"])
def on_selenium(request, tmp_path_factory, slow):
    with stage_on(request.param, tmp_path_factory.mktemp(request.param)) as stage:
        return play(stage, ON_SELENIUM)


@pytest.mark.parametrize("name", CASES)
def test_on_playwright(on_playwright, name):
    on_playwright[name].verify()


@pytest.mark.parametrize("name", ON_SELENIUM)
def test_on_selenium(on_selenium, name):
    on_selenium[name].verify()
