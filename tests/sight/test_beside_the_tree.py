"""Every keyword by sight, on a canvas and beside ordinary elements. Tesseract reads, as the cheaper detector."""

import json

import pytest
from PIL import Image
from rig.scenes import Scene
from sight.canvas import VIEWPORT, button, canvas, field, words

SECRET = "violet-harbour-42"
RIVALS = [button("Save as", 20, 20), button("Don't save", 124, 20), button("Don't\nSave", 20, 80, 100, 56)]
DIALOG = canvas(*RIVALS, button("Save", 228, 20))
THREE = canvas(button("Edit", 20, 120, name="c"), button("Edit", 300, 18, name="b"), button("Edit", 20, 22, name="a"))
NEAR_ICONS = [button("−", 20, 20, 36), button("+", 80, 20, 36, colour="#16a34a"), button("×", 140, 20, 36)]
ICONS = canvas(*NEAR_ICONS, button("+", 300, 20, 36, name="right"), button("+", 20, 120, 36, name="below"))
FORM = canvas(
    *(words("Name", 10, 10), field("name", 120, 10, value="Old")),
    *(words("Password", 10, 55), field("password", 120, 55, masked=True)),
    *(words("Country", 10, 100), field("country", 120, 100, locked=True)),
    *(field("search", 10, 150, "Search here"), button("Send", 300, 150)),
)
SIZES = canvas(button("Size", 20, 20), words("Large", 300, 20), button("Large", 20, 90, after="Size"))
BILL = canvas(words("Amount due: 42", 10, 10), words("Delivery", 10, 80), words("free", 300, 80))
DRAWN = canvas(button("Save", 20, 20))
VEIL = "<div style='position:fixed;inset:0;background:#0001'></div>"
BIG = "style='font:18px Arial;color:#000;padding:8px"

SCENES = {
    "a label among others": Scene(DIALOG, ["Press Element | Save", "Press Element | save as"], ["Save", "Save as"]),
    "never a longer label": Scene(canvas(*RIVALS), ["Press Element | Save"], [], fails="E0201"),
    "never a near spelling": Scene(DRAWN, ["Press Element | text_only:Sava"], [], fails="seen text 'Save'"),
    "index": Scene(THREE, [f"Press Element | Edit | index={index}" for index in range(3)], ["a", "b", "c"]),
    "index past the end": Scene(THREE, ["Press Element | Edit | index=3"], [], fails="index 3 is past"),
    "area": Scene(THREE, ["Press Element | Edit | aoi_x=50 | aoi_width=50"], ["b"]),
    "template index and area": Scene(
        ICONS, ["Press Element | plus1.png | index=1", "Press Element | plus2.png | aoi_height=30"], ["below", "right"]
    ),
    "similar icons": Scene(canvas(*NEAR_ICONS), ["Press Element | plus1.png"], [], fails="E0201"),
    "blank template": Scene(DRAWN, ["Assert Presence | blank.png"], fails="is blank"),
    "broken template": Scene(DRAWN, ["Press Element | broken.png"], [], fails="cannot be read"),
    "typing": Scene(
        FORM,
        ["Enter Text | Name | Ana Lima<enter>", "Enter Text | Password | open-sesame<enter>"],
        ["name=Ana Lima", "password=open-sesame"],
    ),
    "placeholder": Scene(FORM, ["Enter Text | Search here | shoes<enter>"], ["search=shoes"]),
    "clearing": Scene(FORM, ["Clear Element Text | Name", "Press Keycode | Enter"], ["name="]),
    "typing at the focus": Scene(FORM, ["Press Element | Search here", "Enter Text Direct | hush-hush"]),
    "typing that does not arrive": Scene(FORM, ["Enter Text | Country | Peru"], fails="showed nothing"),
    "typing into a button": Scene(FORM, ["Enter Text | Send | hello"], [], fails="takes no typing"),
    "a drawn list": Scene(SIZES, ["Select Dropdown Option | Size | Large | 2"], ["Size", "Large"]),
    "checks": Scene(
        BILL,
        [
            "Assert Text | Amount due | Amount due: 42 | 0",
            "Assert Visibility | Delivery free | 0",
            "Get Text | delivery | store_as=seen",
            "Assert Equality | ${seen} | Delivery",
            "Assert Absence | Refund | 0",
            "Is Element | Delivery | visible | 0",
        ],
    ),
    "wrong text": Scene(BILL, ["Assert Text | Amount due | Amount due: 43 | 0"], fails="got 'Amount due: 42'"),
    "not absent": Scene(BILL, ["Assert Absence | Amount due | 0"], fails="E0401"),
    **{
        f"not known to be {state}": Scene(DRAWN, [f"Is Element | Save | {state} | 0"], fails="a picture does not show")
        for state in ("enabled", "disabled", "unchecked")
    },
    "an error screen": Scene(canvas(words("Server on fire", 10, 10)), [], fails="shows the error"),
    "the tree comes first": Scene(f"{DRAWN}<button>Save</button>", ["Press Element | Save"], ["pressed Save"]),
    "hidden in the tree": Scene(f"{DRAWN}<button hidden>Save</button>", ["Press Element | Save"], [], fails="hidden"),
    "covered": Scene(f"<button {BIG}'>Save</button>{VEIL}", ["Press Element | text_only:Save"], [], fails="covered"),
    "disabled": Scene(f"<button disabled {BIG}'>Save</button>", ["Press Element | text_only:Save"], fails="disabled"),
    "a piece of a name": Scene(
        f"<button {BIG};word-spacing:60px'>Don't Save</button>", ["Press Element | Save"], [], fails="E0201"
    ),
    "only typed": Scene(f"<input value=Thanks {BIG}'>", ["Assert Presence | Thanks | 0"], fails="E0201"),
    "a drawn secret": Scene(
        canvas(words("Account", 10, 10), words(f"Key {SECRET}", 10, 100)),
        ["Press By Coordinates | 400 | 20", f"Enter Text Direct | @:{SECRET}", "Capture Screenshot | secret"],
    ),
}


@pytest.fixture(scope="module")
def played(stage, templates):
    detectors = {"text_detection": ["pytesseract"], "image_detection": ["templatematch"]}
    stage.project.configure(wait=0.2, capabilities={"viewport": VIEWPORT}, **detectors)
    stage.project.write("errors.csv", "error_code,match_string\nE1,server on fire\n")
    for name, picture in templates.items():
        stage.project.write(name, picture)
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.scenes("typing", "typing at the focus")
def test_text_typed_by_sight_is_not_shown(played):
    assert played["typing"].result["steps"][1]["params"] == ["Name", "****"]
    assert "hush-hush" not in json.dumps(played["typing at the focus"].result)


def test_only_the_trees_element_is_remembered(played, stage):
    stored = b"".join(data for name, data in stage.project.files(".optics").items() if "/local/" not in name)
    assert b"Save" in stored
    assert b"seen " not in stored
    assert b"Edit" not in stored


@pytest.mark.scenes("a drawn secret")
def test_a_drawn_secret_is_blanked(played, stage):
    picture = Image.open(next(stage.project.output.glob("captures/secret-*.png"))).convert("L")
    assert picture.crop((18, 110, 170, 126)).getextrema() == (0x3B, 0x3B)
    assert picture.crop((18, 20, 80, 36)).getextrema()[1] == 255


def test_a_screenshot_source_that_is_listed_first_is_tried_first(project, site):
    sources = ["playwright_screenshot", "playwright_find_element"]
    project.configure(capabilities={"viewport": VIEWPORT}, elements_sources=sources, text_detection=["pytesseract"])
    address = site.show(f"{DRAWN}<button>Save</button><button style='margin-top:900px'>Far</button>")
    project.write_tests({"Both": [f"Launch App | {address}", "Press Element | Save | index=0", "Press Element | Far"]})
    project.execute()
    assert site.events == ["Save", "pressed Far"]
