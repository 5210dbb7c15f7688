"""Each gesture on an element has its own remembered effect, and a step that gave no input has none."""

import pytest
from rig.gestures import drop_zone
from rig.scenes import Scene

POST = "fetch('/%s', {method: 'POST'})"


def report(name, on_double="open"):
    handlers = f'oncontextmenu="{POST % "menu"}; return false" ondblclick="{POST % on_double}"'
    return f"<h1>Files</h1><div><button id={name.lower()} {handlers}>{name}</button><a href=/help>Help</a></div>"


def option(name, state="", id=None):
    box = f'<input type=checkbox id={id or name.lower()} {state} onchange="{POST % "save"}">'
    return f"<h1>Options</h1><form><label>{box} {name}</label><a href=/help>Help</a></form>"


def board(card, zone):
    return f"<p draggable=true id={card} ondragstart=\"event.dataTransfer.setData('text', 'Card')\">Card</p>{zone}"


GESTURES = ["Right Press Element | #report", "Double Press Element | #report"]
SCENES = {
    "each gesture is proved by its own effect": Scene(
        report("Summary"), GESTURES, before=report("Report"), writes=["POST /menu", "POST /open"], effects=["same"] * 2
    ),
    "another gesture's effect proves nothing": Scene(
        report("Overview", on_double="menu").replace("overview", "other"),
        ["Double Press Element | #chart", "Right Press Element | #chart"],
        before=report("Chart"),
        writes=[],
        fails="tried to send POST /menu",
    ),
    "a sure heal with nothing to do": Scene(
        option("Newsletter", "checked", id="letter"),
        ["Set Checkbox | #newsletter | on"],
        [],
        before=option("Newsletter"),
        effects=["unknown"],
    ),
    "a guess that is pressed is proved": Scene(
        option("Bulletin"), ["Set Checkbox | #digest | on"], before=option("Digest"), effects=["same"]
    ),
    "a guess with nothing to do is not proved": Scene(
        option("Tracking", "checked"),
        ["Set Checkbox | #offers | on"],
        [],
        before=option("Offers"),
        fails="no press can prove",
    ),
    "the dragged element heals": Scene(
        board("task", drop_zone("Done")),
        ["Drag Element | #card | Done"],
        ["Card in Done"],
        before=board("card", drop_zone("Done")),
        heals=["memory"],
    ),
    "the target does not": Scene(
        board("note", drop_zone("Finished")),
        ["Drag Element | #note | Done"],
        [],
        before=board("note", drop_zone("Done")),
        fails="'Done' is missing",
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
