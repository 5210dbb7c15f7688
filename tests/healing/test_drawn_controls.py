"""Controls as component libraries draw them, found by locators as an inspector copies them."""

import pytest
from rig.scenes import Scene

SHAPE = "<svg width=24 height=24><path d='{}'/></svg>"
PENCIL, BIN = SHAPE.format("M2 2h20v20H2z"), SHAPE.format("M4 4h16v16H4z")
OPTIONS = "<ul role=listbox id=list hidden><li role=option>All<li role=option data-tell=paid>Paid</ul>"
OPENS = "onclick='list.hidden = false'"
OLD_LIST = """<p>%s</p><div class=%s style='cursor:pointer; width:200px' %s><span>All</span>
<input role=combobox style=width:2px></div>"""
NEW_LIST = """<p>%s</p><div style='position:relative; width:200px' %s><input role=combobox value=%s readonly>
<b style='position:absolute; inset:0'></b></div>"""
HIDDEN = "style='position:absolute; opacity:0; width:0; height:0'"
BOX = "<span style='display:inline-block; width:16px; height:16px; border:1px solid; cursor:pointer' class={}></span>"
ROWS = "<table><tr><th><th>Order<th>Customer{}</table>"
ROW = "<tr><td><input type=checkbox name=o{0}><td>{0}<td>{1}"
HOVER = "<style>li a { opacity: 0 } li:hover a { opacity: 1 }</style>"
FAKE_ROW = "<tr><td><div class=simple-checkbox>" + BOX.format("ripple id={1}") + "</div><td>{0}<td>Clerk"
REAL_ROW = "<tr><td><input type=checkbox aria-label='Select row' id={0}><td>{0}<td>Clerk"
MENU = "<div role=menu><button role=menuitem %s>Edit</button><button role=menuitem>Copy</button></div>"
FIELDS = "".join(f"<p><label>{name} <input></label>" for name in ("Item", "Size", "Colour", "Note"))
DIALOG = f"<div role=dialog>%s{FIELDS}<p><button %s>Save</button></div>"
PRIMARY = "<button class='btn {}'>Cancel</button><button class='btn primary'>Save</button>"


def heals(before, page, step, event):
    return Scene(f"<h1>Orders</h1>{page}", [step], [event], before=f"<h1>Orders</h1>{before}", heals=["memory"])


def fails(before, page, step):
    return Scene(f"<h1>Orders</h1>{page}", [step], [], "E0201", before=f"<h1>Orders</h1>{before}")


def rows(*orders):
    return ROWS.format("".join(ROW.format(*order.split()).replace("name=o", "data-n=") for order in orders))


GO = "Press Element | css=#go"
CHOOSE = "Select Dropdown Option | css=.old | Paid | 1"
SCENES = {
    "a shape in an icon": heals(
        f"<button data-tell=edit><span>{PENCIL}</span></button><button>{BIN}</button>",
        f"<button>{BIN}</button><button data-tell=edit>{PENCIL}</button>",
        "Press Element | css=span > svg > path",
        "pressed edit",
    ),
    "an icon that gains a name": heals(
        f"<button id=go>{PENCIL}</button><button>Print</button>",
        f"<button aria-label=Rename>{PENCIL}</button><button>Print</button>",
        GO,
        "pressed Rename",
    ),
    "a word that becomes its icon": heals(
        "<button id=go>Edit</button><button>Print</button>",
        "<button data-tell=edit><i class='bi bi-pencil-square'>&nbsp;</i></button><button>Print</button>",
        GO,
        "pressed edit",
    ),
    "a list by its caption": heals(
        OLD_LIST % ("Status", "old", OPENS) + OLD_LIST % ("Owner", "other", "") + OPTIONS,
        NEW_LIST % ("Owner", "", "All") + NEW_LIST % ("Status", OPENS, "Open") + OPTIONS,
        CHOOSE,
        "pressed paid",
    ),
    "another list that shows the same choice": fails(
        OLD_LIST % ("Status", "old", OPENS) + OPTIONS, NEW_LIST % ("Owner", OPENS, "All") + OPTIONS, CHOOSE
    ),
    "a label and its hidden checkbox": heals(
        f"<label><input type=checkbox name=a {HIDDEN}>{BOX.format('old')} Include tax</label>",
        f"<div><input type=checkbox id=b {HIDDEN}><label for=b>{BOX.format('x')} Include tax</label></div>",
        "Press Element | css=.old",
        "b=true",
    ),
    "a radio button that becomes a button": heals(
        "<p>Show <label><input type=radio>Week</label><label><input type=radio id=go>Month</label>",
        "<p>Show <button>Week</button><button>Month</button>",
        GO,
        "pressed Month",
    ),
    "a count beside a name": heals(
        "<button id=go>Overdue <span>140</span></button><button>Paid <span>3</span></button>",
        "<button>Overdue <span>190</span></button><button>Paid <span>5</span></button>",
        GO,
        "pressed Overdue 190",
    ),
    "a number that names": fails("<button id=go>Room <b>12</b></button>", "<button>Room <b>14</b></button>", GO),
    "a name that loses its heading's word": heals(
        "<h2>Invoice</h2><p><button id=go>Print invoice</button>",
        "<h2>Invoice</h2><p><button>Print</button>",
        GO,
        "pressed Print",
    ),
    "a control that shows under the pointer": heals(
        "<ul><li>Ana <a href=#ana id=go>Edit</a><li>Ben <a href=#ben>Edit</a></ul>",
        f"{HOVER}<ul><li>Ben <a href=#ben>Edit</a><li>Ana <a href=#ana data-tell=ana>Edit</a></ul>",
        GO,
        "pressed ana",
    ),
    "a checkbox that had no field": heals(
        "<table>" + FAKE_ROW.format("Ana", "go") + FAKE_ROW.format("Ben", "other") + "</table>",
        "<table>" + REAL_ROW.format("Ben") + REAL_ROW.format("Ana") + "</table>",
        GO,
        "Ana=true",
    ),
    "a checkbox that gains its row's name": heals(
        "<table>" + FAKE_ROW.format("Ana", "go") + FAKE_ROW.format("Ben", "other") + "</table>",
        "<table>" + "".join(REAL_ROW.replace("Select row", "Select {0}").format(name) for name in ("Ben", "Ana")),
        GO,
        "Ana=true",
    ),
    "a row's menu that is now drawn outside it": heals(
        f"<table><tr><td>Ana<td>Clerk<td>{MENU % 'id=go'}<tr><td>Ben<td>Cook<td></table>",
        f"<table><tr><td>Ana<td>Clerk<td><tr><td>Ben<td>Cook<td></table>{MENU % ''}",
        GO,
        "pressed Edit",
    ),
    "a title that becomes a heading": heals(
        DIALOG % ("<b>New order</b>", "id=go"), DIALOG % ("<h2>New order</h2>", ""), GO, "pressed Save"
    ),
    "another title that is no heading": fails(
        DIALOG % ("<b>New order</b>", "id=go"), DIALOG % ("<b>Refund</b>", ""), GO
    ),
    "a row that also has a time": heals(
        "<ul><li><i>Just now</i> <b>Ana</b> <button id=go>Open</button><li><i>May</i> <b>Ben</b> <button>Open</button>",
        "<ul><li><i>May</i> <b>Ben</b> <button>Open</button><li><i>Just now</i> <b>Ana</b> <button>Open</button>",
        GO,
        "pressed Open",
    ),
    "a class that now fits two": heals(
        PRIMARY.format(""), PRIMARY.format("primary"), "Press Element | css=.primary", "pressed Save"
    ),
    "a nameless checkbox whose row is gone": fails(
        rows("1001 Ana", "1002 Ben", "1003 Cleo"),
        rows("1001 Ana", "1003 Cleo"),
        "Press Checkbox | css=tr:nth-child(3) input",
    ),
}
LOCATORS = {
    "a row that also has a time": "row=Ana >> Open",
    "a list by its caption": "//p[normalize-space()='Status']/following::div[1]",
    "a count beside a name": "//button[starts-with(normalize-space(), 'Overdue')]",
    "a word that becomes its icon": "css=button:has(.bi-pencil-square)",
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
    if name in LOCATORS:
        assert played[name].result["steps"][-1]["heal"]["to"] == LOCATORS[name]
