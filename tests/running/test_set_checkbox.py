"""Set Checkbox presses only when it must, and has to reach the state."""

import pytest
from rig.scenes import Scene

ON, OFF = "Set Checkbox | Gift wrap | on", "Set Checkbox | Gift wrap | off"
BOX = "<label><input type=checkbox id=wrap %s> Gift wrap</label>"
SWITCH = '<button role=switch aria-checked=false onclick="%s">Gift wrap</button>'
RADIO = "<label><input type=radio name=wrap> Gift wrap</label>"

SCENES = {
    "only when it must": Scene(BOX % "checked", [ON, OFF, OFF], ["wrap=false"]),
    "a switch that is drawn anew": Scene(
        SWITCH % "setTimeout(() => { this.ariaChecked = true; this.outerHTML += '' }, 100)",
        [ON, ON],
        ["pressed Gift wrap"],
    ),
    "by its label's selector": Scene(BOX % "", ["Set Checkbox | css=label | on"] * 2, ["wrap=true"]),
    "partly on": Scene(BOX % "" + "<script>wrap.indeterminate = true</script>", [OFF], ["wrap=true", "wrap=false"]),
    "a press that changes nothing": Scene(SWITCH % "", [ON], ["pressed Gift wrap"], "expected 'on', but got 'off'"),
    "a change that the server refuses": Scene(
        BOX % "onchange=\"fetch('/wrap?delay=0.3', {method: 'POST'}).then(() => this.checked = false)\"",
        [ON],
        fails="expected 'on', but got 'off'",
    ),
    "one that goes away": Scene(BOX % "onchange='this.parentNode.remove()'", [ON], fails="use Press Checkbox"),
    "a radio button": Scene(RADIO, [OFF, ON, OFF], ["wrap=true"], "cannot be turned off"),
    "no state": Scene("<button>Gift wrap</button>", [ON], [], "does not say whether it is on or off"),
    "disabled in that state": Scene(BOX % "checked disabled", [ON], []),
    "disabled in the other state": Scene(BOX % "checked disabled", [OFF], [], "disabled"),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
