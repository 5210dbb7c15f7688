"""Gestures on what only a screenshot shows."""

import pytest
from rig.scenes import Scene
from sight.canvas import VIEWPORT, button, canvas

LISTENING = """<script>
const nameAt = ({x}) => x < 150 ? 'Report' : 'Archive';
ondblclick = (event) => tell(`opened ${nameAt(event)}`);
oncontextmenu = (event) => { tell(`menu of ${nameAt(event)}`); return false; };
let down;
onpointerdown = (event) => { down = event; };
onpointerup = (event) => {
  if (nameAt(down) !== nameAt(event)) tell(`${nameAt(down)} onto ${nameAt(event)}`);
  else if (event.timeStamp - down.timeStamp > 1000) tell(`held ${nameAt(event)}`);
};
addEventListener('click', (event) => event.stopPropagation(), true);
</script>"""
SCENES = {
    "on a canvas": Scene(
        canvas(button("Report", 20, 20), button("Archive", 260, 20)) + LISTENING,
        [*(f"{how} Press Element | Report" for how in ("Double", "Right", "Long")), "Drag Element | Report | Archive"],
        ["opened Report", "menu of Report", "held Report", "Report onto Archive"],
    ),
    "a drawn checkbox has no state": Scene(
        canvas(button("Report", 20, 20)), ["Set Checkbox | Report | on"], [], "does not say whether it is on or off"
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.2, capabilities={"viewport": VIEWPORT}, text_detection=["pytesseract"])
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
