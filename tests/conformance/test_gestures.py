"""Each driver's presses, drags and scrolling. What does not depend on the driver is in tests/running."""

import pytest
from rig.gestures import CARD, WHEEL_LIST, drop_zone, pointer_board, virtual_list
from rig.scenes import Scene

FILE = """<p ondblclick="tell('opened')" oncontextmenu="tell('menu'); return false"
onpointerdown="timer = setTimeout(() => tell('held'), 900)" onpointerup="clearTimeout(timer)">report.txt</p>"""
FRAME = "<p style='height:70px'></p><iframe src={other_site}/%s style='width:500px; height:300px'></iframe>"
PAGES = {"/file": FILE, "/board": pointer_board("<div id=done>Done</div>")}
GAP = "<p style='height:1500px'></p>"
BANNER = "<div style='position:fixed; left:0; right:0; top:25%; bottom:0; background:white'>We use cookies</div>"

SCENES = {
    "presses in a frame": Scene(
        FRAME % "file",
        [f"{how}Press Element | report.txt" for how in ("", "Double ", "Right ", "Long ")],
        ["opened", "menu", "held"],
    ),
    "a native drag to a target that is scrolled away": Scene(
        CARD + drop_zone("Doing") + GAP + drop_zone("Done"), ["Drag Element | Card | Done"], ["Card in Done"]
    ),
    "a native drag that is refused": Scene(
        CARD + "<div>Done</div>", ["Drag Element | Card | Done"], [], "did not accept the drop"
    ),
    "a pointer drag in a frame": Scene(FRAME % "board", ["Drag Element | Card | Done"], ["Card in done"]),
    "a missing target leaves no button down": Scene(
        CARD + drop_zone("Done") + "<p onmousemove='moved = event.buttons'>Rest</p>",
        ["Condition | Drag to nowhere | Drag to nowhere", "Hover Element | Rest", "Execute Script | tell(moved)"],
        ["0"],
    ),
    "lists that draw only their rows in view": Scene(
        virtual_list("list", "Invoice") + WHEEL_LIST + GAP,
        [
            *("Scroll Until Element Appears | Invoice 23 | down | 20", "Press Element | Invoice 23"),
            *("Scroll Until Element Appears | Row 17 | down | 20 | within=Row 1", "Press Element | Row 17"),
        ],
        ["pressed list 23", "pressed Row 17"],
    ),
    "a banner over the middle of the screen": Scene(
        f"{GAP}<button>Save</button>{GAP}{BANNER}", ["Press Element | Save"], ["pressed Save"]
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES, PAGES, {"Drag to nowhere": ["Drag Element | Card | Nowhere"]})


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
