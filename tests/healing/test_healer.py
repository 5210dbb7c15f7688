"""Healing with no model: right, or not at all."""

import pytest
from rig.scenes import Scene

FORM = "<label>Email <input id=mail name=mail></label> %s <button type=button>Help</button>"
SAVE = "<button id=go>Save</button>"
SHADOW = "<p id=host></p><script>host.attachShadow({mode: 'open'}).innerHTML = `%s`</script>"
ICON = """<b role=button style='display:inline-block; padding:9px'
onclick='tell(firstChild.className)'><i class=icon-%s></i></b>"""
GO = ["Press Element | css=#go"]
TOTALS = "<dl><dt>Subtotal</dt><dd>%s</dd><dt>Total</dt><dd %s>%s</dd></dl>"
ECHO = """<input name=who oninput="row.innerText = value"><table>
<tr><td>Ana<td><button id=%s data-tell=ana>Edit</button>
<tr><td id=row><td><button id=%s data-tell=typed>Edit</button></table>"""


def table(names, prefix="row"):
    cells = "<tr><td>{0}</td><td><button id={1}{0} data-tell={0}>Edit</button></td></tr>"
    return f"<table>{''.join(cells.format(name, prefix) for name in names.split())}</table>"


def heals(before, page, steps, events, by="memory"):
    return Scene(page, steps, events, before=before, heals=[by])


def fails(before, page, steps, why):
    return Scene(page, steps, [], why, before=before, heals=[])


SCENES = {
    "a new id": heals(FORM % SAVE, FORM % "<div><button id=b7>Save</button></div>", GO, ["pressed Save"]),
    "in a frame": heals(
        f'<iframe srcdoc="{SAVE}"></iframe>',
        "<iframe srcdoc=\"<button onclick='parent.tell(1)'>Save</button>\"></iframe>",
        GO,
        ["1"],
    ),
    "in a shadow root": heals(SHADOW % SAVE, SHADOW % "<button>Save</button>", GO, ["pressed Save"]),
    "gone": fails(FORM % SAVE, FORM % "", GO, "nothing on the screen is clearly the button 'Save'"),
    "now hidden": fails(FORM % SAVE, FORM % "<button hidden>Save</button><button>Save all</button>", GO, "but hidden"),
    "now disabled": fails(FORM % SAVE, FORM % "<button disabled>Save</button>", GO, "but disabled"),
    "now covered": fails(SAVE, "<button>Save</button><div style='position:fixed; inset:0'></div>", GO, "covered by"),
    "disabled under its own locator": fails(
        SAVE, "<button id=go disabled>Save</button><button>Save</button>", GO, "is disabled"
    ),
    "now risky under the same test id": fails(
        "<button id=go data-testid=main>Save</button>",
        "<button data-testid=main>Delete account</button>",
        GO,
        "Delete account",
    ),
    "an icon that now deletes": fails(
        "<p id=go data-testid=act role=button style='width:30px; height:30px'><i class=icon-pencil></i>",
        "<p data-testid=act role=button style='width:30px; height:30px'><i class=icon-trash></i>",
        GO,
        "E0201",
    ),
    "an icon that always deleted": heals(
        f"<p id=go>{ICON % 'trash'}", f"<div>{ICON % 'trash'}", ["Press Element | css=#go b"], ["icon-trash"]
    ),
    "a row moved": heals(
        table("Ana Ben Cleo"), table("Ben Cleo Ana", "x"), ["Press Element | css=#rowBen"], ["pressed Ben"]
    ),
    "a row gone": fails(table("Ana Ben Cleo"), table("Ana Cleo", "x"), ["Press Element | css=#rowBen"], "E0201"),
    "a path into the wrong row": heals(
        table("Ana Ben"), table("Ben Ana"), ["Press Element | //tr[2]//button"], ["pressed Ben"]
    ),
    "a path into the next row, its own being gone": fails(
        table("Ana Ben Cleo"), table("Ana Cleo"), ["Press Element | //tr[2]//button"], "now finds"
    ),
    "a path to whichever row is first": Scene(
        table("Ben Cleo"), ["Press Element | //tr[1]//button"], ["pressed Ben"], before=table("Ana Ben Cleo"), heals=[]
    ),
    "a path between two icons": heals(
        f"<p>{ICON % 'pencil'}{ICON % 'trash'}",
        f"<p>{ICON % 'trash'}{ICON % 'pencil'}",
        ["Press Element | //p/b[1]"],
        ["icon-pencil"],
    ),
    "a path whose rows have all changed": Scene(
        table("Dan Eve"), ["Press Element | //tr[1]//button"], ["pressed Dan"], before=table("Ana Ben"), heals=[]
    ),
    "a path that finds the neighbour of what is gone": fails(
        f"<p>{SAVE}<button>Print</button>", "<p><button>Print</button>", ["Press Element | //p/button[1]"], "now finds"
    ),
    "text that changed in place": Scene(
        "<p><button>Keep</button><button>Print</button>",
        ["Press Element | //p/button[1]"],
        ["pressed Keep"],
        before=f"<p>{SAVE}<button>Print</button>",
        heals=[],
    ),
    "a heading with the button's old text": heals(
        "<h1>Sign in</h1><button>Sign in</button>",
        "<h1>Sign in</h1><button>Log in</button>",
        ["Press Element | Sign in"],
        ["pressed Log in"],
    ),
    "a value by its caption": heals(
        TOTALS % ("10.00", "id=sum", "12.00"),
        TOTALS % ("12.00", "", "15.00"),
        ["Get Text | css=#sum | store_as=sum", "Execute Script | tell('${sum}')"],
        ["15.00"],
    ),
    "the row of what was typed": heals(
        ECHO % ("a", "b"),
        ECHO % ("x", "y"),
        [
            "Execute Script | 'user' + Math.random() | store_as=who",
            "Enter Text | css=input | ${who}",
            "Press Element | css=#b",
        ],
        None,
    ),
    "a check": fails(SAVE, "<button>Save</button>", ["Assert Presence | css=#go | 0", *GO], "E0201"),
    "a name that begins with the words": heals(
        None,
        "<button>Save changes</button><button>Don't save</button>",
        ["Press Element | Save"],
        ["pressed Save changes"],
        "text",
    ),
    "the one that is harmless": heals(
        None,
        "<button>Save it</button><button>Save and send</button>",
        ["Press Element | Save"],
        ["pressed Save it"],
        "text",
    ),
    "two names that begin with them": fails(
        None, "<button>Save it</button><button>Save now</button>", ["Press Element | Save"], "equally"
    ),
    "a longer word": fails(None, "<button>Saved</button><button>Autosave</button>", ["Press Element | Save"], "E0201"),
    "a longer name that was another element": fails(
        "<button>Continue</button><button>Continue shopping</button>",
        "<button>Continue shopping</button>",
        ["Press Element | Continue"],
        "E0201",
    ),
    "the instruction": heals(
        None,
        "<button>Add</button><button>Add to cart</button>",
        ["Press Element | css=#gone # Click the 'Add to cart' button"],
        ["pressed Add to cart"],
        "text",
    ),
    "an instruction for a field": heals(
        None, FORM % "", ["Enter Text | css=#gone | x # Type the address into the Email field"], ["mail=x"], "text"
    ),
    "an instruction that only mentions it": fails(
        None, "<button>Help</button>", ["Press Element | css=#gone # Press Save, next to Help"], "E0201"
    ),
    "an instruction about another row": fails(
        None, table("Ana"), ["Press Element | css=#gone # Press Edit in Ben's row"], "E0201"
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.3, screenshots="off")
    # Elements are remembered by their locators, so each scene gets an element of its own.
    elements = {}
    for name, scene in SCENES.items():
        for place, step in enumerate(scene.steps):
            keyword, locator, *rest = step.replace(" # ", " |  # ").split(" | ")
            if keyword != "Execute Script":
                element = f"element {len(elements)}"
                elements[element] = locator
                step = " | ".join([keyword, f"${{{element}}}", *rest]).replace(" |  # ", " # ")
                SCENES[name].steps = [*scene.steps[:place], step, *scene.steps[place + 1 :]]
    return stage.play(SCENES, **elements)


@pytest.mark.parametrize("name", SCENES)
def test_healing(played, name):
    played[name].verify()


@pytest.mark.quick
@pytest.mark.parametrize("name", ["a new id", "a row moved", "gone", "now risky under the same test id"])
def test_smoke(played, name):
    played[name].verify()


def test_a_row_is_followed_without_storing_what_was_typed(played, stage):
    assert played["the row of what was typed"].events[-1] == "pressed typed"
    assert b"user0." not in b"".join(stage.project.files(".optics").values())
