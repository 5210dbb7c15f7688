"""Which element a locator means, and what a step says when it cannot use it."""

import pytest
from rig.scenes import Scene

KINDS = """<button id=one>1</button><button data-testid=two>2</button><button data-test=three>3</button>
<button class=four>4</button><a href=#five>Save</a><button>Save</button><label>Town <input name=town></label>
<input name=find placeholder="Find it"><button aria-label=Close data-tell=x></button>"""
ROWS = """<p>O'Brien <button data-tell=first>Edit</button></p>
<p style='margin-top:600px'>Ng <button data-tell=second>Edit</button>"""

SCENES = {
    "every kind of locator": Scene(
        KINDS,
        [
            *(f"Press Element | {each}" for each in ("id=one", "id:one", "#one", "data-testid=two", "data-test=three")),
            *(f"Press Element | {each}" for each in (".four", "button.four", "xpath=//button[4]", "(//button)[4]")),
            *(f"Press Element | {each}" for each in ('role=link[name="Save"]', "Close", "css=button:has-text('3')")),
            *("Enter Text | label=Town | a", "Enter Text | placeholder=Find it | b", "Enter Text | text=town | c"),
        ],
        [*(f"pressed {each}" for each in (1, 1, 1, 2, 3, 4, 4, 4, 4, "Save", "x", 3)), "town=a", "find=b", "town=c"],
    ),
    "a control before plain text": Scene(
        "<h1>Sign in</h1><button>SIGN IN</button>", ["Press Element | Sign in"], ["pressed SIGN IN"]
    ),
    "exact before any case": Scene(
        "<button>save</button><button>Save</button>", ["Press Element | Save"], ["pressed Save"]
    ),
    "text in pieces": Scene(
        "<button><b>Add</b>&nbsp;to\n <i>ca</i>rt<i hidden>x</i></button>", ["Press Element | Add to cart"]
    ),
    "a heading does not stand in for a hidden button": Scene(
        "<h1>Pay</h1><button hidden>Pay</button>", ["Press Element | Pay"], [], "'Pay' is hidden"
    ),
    "the first visible match": Scene(
        "<button hidden data-tell=a>Go</button><button data-tell=b>Go</button>",
        ["Press Element | css=button"],
        ["pressed b"],
    ),
    "equals": Scene(
        ROWS,
        ["Press Element | Edit", "Press Element | Edit | index=1", "Press Element | Edit | aoi_y=50 | aoi_height=50"],
        ["pressed first", "pressed second", "pressed second"],
    ),
    "an index past the matches": Scene(
        f"<h1>Edit</h1>{ROWS}", ["Press Element | Edit | index=2"], [], "past its 2 matches"
    ),
    "a value with a quote stays text": Scene(
        ROWS, ["Press Element | //p[contains(., '${surname}')]/button"], ["pressed first"]
    ),
    "fallbacks": Scene(
        "<button id=b hidden>B</button><button id=c>C</button>", ["Press Element | ${any}"], ["pressed C"]
    ),
    "captions": Scene(
        "<table><tr><td>Name:<td><input name=name><tr><td>Town *<td><input name=town></table>"
        "<p>Notes</p><textarea name=notes>",
        ["Enter Text | Name | a", "Enter Text | Town | b", "Enter Text | Notes | c"],
        ["name=a", "town=b", "notes=c"],
    ),
    "a caption whose field is gone": Scene(
        "<table><tr><td>Name<td><tr><td>Town<td><input name=town></table>",
        ["Enter Text | Name | a"],
        [],
        "takes no typing",
    ),
    "repeats, offsets and points": Scene(
        "<body style='margin:0'><button style='width:200px; height:100px' onclick='tell(event.clientX)'>Go</button>",
        [
            *("Press Element | Go | repeat=2", "Press Element | Go | offset_x=-40"),
            *("Press By Coordinates | 20 | 20", "Press By Percentage | 10 | 5"),
        ],
        [each for x in ("100", "100", "60", "20", "128") for each in ("pressed Go", x)],
    ),
    "keys": Scene(
        "<input name=a><input name=b onkeydown='tell(event.key)'>",
        [
            *("Enter Number | css=[name=a] | 007", "Press Keycode | 61", "Press Keycode | KEYCODE_ENTER"),
            *("Enter Text Direct | x", "Enter Text | css=[name=b] | <backspace>", "Press Keycode | 67"),
        ],
        ["a=007", "Enter", "x", "b=x", "Backspace", "b=", "Backspace"],
    ),
    "a number that is none": Scene("<input>", ["Enter Number | css=input | seven"], [], "E0403"),
    "reading": Scene(
        "<p id=total> 42.00 </p><label>Code <input value=A7></label><p id=empty></p><input name=out>",
        [
            *(
                "Get Text | css=#total | store_as=a",
                "Get Text | Code | store_as=b",
                "Get Text | css=#empty | store_as=c",
            ),
            "Enter Text | css=[name=out] | ${a}/${b}/${c}/$${d}",
        ],
        ["out=42.00/A7//${d}"],
    ),
    "a page's text is no script": Scene(
        "<p>'); tell('ran</p>",
        ["Get Text | css=p | store_as=words", "Execute Script | tell('${words}')", "Execute Script | tell(${words})"],
        ["'); tell('ran"] * 2,
    ),
    "scripts": Scene(
        "",
        [
            'Execute Script | {"script": "(a, b) => tell(a + b)", "args": [1, 2]}',
            'Execute Script | {"script": "tell(arguments[0]); return 1", "args": ["${surname}"]}',
            "Execute Script | tell('once'); JSON.parse('{')",
        ],
        ["3", "O'Brien", "once"],
        "the script failed: SyntaxError",
    ),
    "an optional pop-up": Scene(
        "<button hidden>Later</button><button>Got it</button>",
        ["Detect And Press | Later | 0.2", "Detect And Press | Got it | 5"],
        ["pressed Got it"],
    ),
    "missing": Scene("<button>Log in</button>", ["Press Element | Sign in"], [], "button 'Log in'"),
    "never fuzzy": Scene("<button>Submit</button>", ["Press Element | Submt"], [], "'Submt' is missing"),
    "hidden": Scene(
        "<div style='height:0; overflow:hidden'><button>Go</button></div>", ["Press Element | Go"], [], "is hidden"
    ),
    "disabled": Scene("<button disabled><b>Go</b></button>", ["Press Element | css=b"], [], "is disabled"),
    "disabled by aria": Scene("<a href=# aria-disabled=true>Go</a>", ["Press Element | Go"], [], "is disabled"),
    "read-only": Scene("<input readonly>", ["Enter Text | css=input | x"], [], "is read-only"),
    "covered": Scene(
        "<input><div id=cookies style='position:fixed; inset:0'>We use cookies</div>",
        ["Enter Text | css=input | x"],
        [],
        "covered by <div#cookies> 'We use cookies'",
    ),
    "moving": Scene(
        "<style>@keyframes slide {to {margin-left: 900px}}</style><button style='animation: slide 90s'>Go</button>",
        ["Press Element | Go"],
        [],
        "was not still",
    ),
    "a broken selector is no absence": Scene("", ["Assert Absence | xpath=//p[ | 1"], [], "is not valid XPath"),
    "broken css": Scene("", ["Assert Absence | css=p[[ | 1"], [], "is not valid CSS"),
    "a faded message is not present": Scene(
        "<p style='opacity:0'>Saved</p>", ["Assert Presence | Saved | 0"], [], "is hidden"
    ),
    "absence waits for the answer": Scene(
        "<button onclick=\"fetch('/?delay=1').then(() => document.body.append('Declined'))\">Go</button>",
        ["Press Element | Go", "Assert Absence | Declined | 0.5"],
        fails="expected 'absent'",
    ),
    "a phone's keyword": Scene("", ["Get App Version"], [], "E0105"),
    "what the page reported": Scene(
        "<script>console.error('Out of stock'); fetch('/gone')</script>", ["Press Element | Go"], [], "404 GET"
    ),
    "closing forgets the app": Scene("", ["Close And Terminate App", "Assert Absence | x | 0"], [], "E0101"),
    "an app that is down": Scene(
        "", ["Launch App | {site}/?status=200", "Launch App | http://127.0.0.1:1/"], [], "cannot open"
    ),
    "the run goes on after that": Scene("<button>Go</button>", ["Press Element | Go"], ["pressed Go"]),
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.3, auto_heal=False, screenshots="off")
    return stage.play(SCENES, surname="O'Brien", any=["css=#a", "android.widget.Button", "css=#b", "css=#c"])


@pytest.mark.parametrize("name", SCENES)
def test_finding(played, name):
    played[name].verify()


def test_equal_matches_give_one_warning(played, stage):
    assert stage.outcome.printed.count("'Edit' matches 2 elements") == 1


@pytest.mark.scenes("missing")
def test_a_failure_has_its_line_and_what_was_tried(played):
    error = played["missing"].result["error"]
    assert error["source"].startswith("modules.csv:")
    assert (error["code"], error["tried"]) == ("E0201", ["Sign in (text) in playwright_find_element"])
