"""A page that is only a canvas, by OCR and by template at both densities."""

import pytest
from rig.scenes import Scene, Stage
from sight.canvas import VIEWPORT, button, canvas, words

LOOKALIKES = [button("Start games", 20, 20, 120), button("Don't start game", 150, 20, 150)]
GAME = canvas(*LOOKALIKES, button("Start game", 330, 130, 120), words("Level one", 20, 130, after="Start game"))
NO_BUTTON = canvas(*LOOKALIKES)
CHECK = "Assert Presence | Level one | 1"
SCENES = {
    "by text": Scene(GAME, ["Press Element | Start game", CHECK], ["Start game"]),
    "by a 1x template": Scene(GAME, ["Press Element | start1.png", CHECK], ["Start game"]),
    "by a 2x template": Scene(GAME, ["Assert Presence | start2.png", "Press Element | start2.png"], ["Start game"]),
    "missing by text": Scene(NO_BUTTON, ["Press Element | Start game"], [], fails="E0201"),
    "missing by template": Scene(NO_BUTTON, ["Press Element | start1.png"], [], fails="E0201"),
}


@pytest.fixture(scope="module", params=[("Desktop Chrome", "rapidocr"), ("Desktop Chrome HiDPI", "easyocr")])
def played(request, tmp_path_factory, templates):
    device, detector = request.param
    stage = Stage(tmp_path_factory.mktemp("canvas"))
    stage.project.configure(
        capabilities={"device": device, "viewport": VIEWPORT},
        elements_sources=["playwright_screenshot"],
        text_detection=[detector],
        image_detection=["templatematch"],
    )
    for name, picture in templates.items():
        stage.project.write(name, picture)
    yield stage.play(SCENES)
    stage.site.stop()


@pytest.mark.parametrize("name", SCENES)
def test_canvas(played, name):
    played[name].verify()
