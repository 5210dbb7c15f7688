"""Touches in Safari and in an iOS web view, whose pages start below the bars."""

import pytest
from PIL import Image
from rig.phone_page import SAFARI_BAR, shown_page

ROWS = """<style>body { margin: 0 } div { height: 60px; user-select: none }</style>
<div id=a>Milk</div><div id=b>Eggs</div><div id=c>Tea</div><div id=d>Rice</div>
<script>
addEventListener('mousedown', () => tell(`down ${event.target.id}`));
addEventListener('mouseup', () => { tell(`up ${event.target.id}`); event.target.append('!'); });
addEventListener('mouseover', () => event.isTrusted || tell(`over ${event.target.id}`));
</script>"""
KEYBOARD_UP = "<script>Object.defineProperty(visualViewport, 'height', { value: 150 })</script>"


@pytest.fixture
def page(ios, tmp_path):
    with shown_page(tmp_path, SAFARI_BAR) as ios.phone.web_view:
        ios.phone.web_view.resize(390, 660)
        yield ios.phone.web_view


def test_safari_is_touched_where_the_page_is(ios, page, site):
    ios.configure({"browserName": "Safari"})
    rows, typing = site.show(ROWS), site.show(ROWS + KEYBOARD_UP, "/typing")
    tests = {
        "coordinates": (rows, "Press By Coordinates | 100 | 150"),
        "percentage": (rows, "Press By Percentage | 50 | 5"),
        "long": (rows, "Long Press Element | Eggs"),
        "drag": (rows, "Drag Element | Eggs | Rice"),
        "hover": (rows, "Hover Element | Tea"),
        "right": (rows, "Right Press Element | Tea"),
        "keyboard": (typing, "Press By Coordinates | 100 | 200"),
    }
    ios.project.write_tests({name: [f"Launch App | {url}", step] for name, (url, step) in tests.items()})
    ios.project.execute(exits=1)
    assert [ios.failure(name) for name in list(tests)[:5]] == [""] * 5
    assert site.events == ["down c", "up c", "down a", "up a", "down b", "up b", "down b", "up d", "over c"]
    assert "E0105" in ios.failure("right")
    assert "the keyboard covers" in ios.failure("keyboard")


@pytest.mark.parametrize("top", [90, 100], ids=["under-the-bar", "below-the-bar"])
def test_a_web_view_is_touched_and_pictured_where_its_page_is(ios, page, site, top):
    box = (0, 0, 390, 844) if top == 90 else (0, 100, 390, 660)
    page.top = top
    page.open(site.show(ROWS))
    screen = ios.kit.screen("List", ios.kit.web_view(box))
    steps = ["Long Press Element | #c", "Drag Element | #b | #d", "Assert Screenshot | tea | #c | timeout=0"]
    ios.phone.draw((0, (top + 120) * 3, 1170, (top + 180) * 3))
    ios.load({"view": (screen, steps), "right": (screen, ["Right Press Element | #c"])})
    ios.project.execute("--update-baselines", exits=1)
    assert ios.failure("view") == ""
    assert site.events == ["down c", "up c", "down b", "up d"]
    assert "E0105" in ios.failure("right")
    (picture,) = ios.project.folder.glob("baselines/*/tea.png")
    assert Image.open(picture).getcolors() == [(1170 * 180, (0, 128, 128))]


def test_a_secret_is_blanked_in_a_web_view_that_shows_nothing_to_the_native_tree(ios, page, site):
    page.top = 100
    page.open(site.show(ROWS.replace("Tea", "Your key is green-kettle-41")))
    screen = ios.kit.screen("List", ios.kit.web_view((0, 100, 390, 660)))
    ios.load({"view": (screen, ["Capture Screenshot | list"])})
    ios.project.execute("--var", "key=@:green-kettle-41")
    picture = Image.open(next((ios.project.output / "captures").glob("list-*.png"))).convert("RGB")
    eggs, key = (picture.getpixel((195 * 3, y * 3)) for y in (190, 250))
    assert (eggs, key) == ((255, 255, 255), (59, 59, 59))
