"""`row=`, `in=`, `column=` and `near=`, on the kinds of markup that apps have."""

import pytest
from rig.scenes import Scene

CUSTOMERS = [("Acme Ltd", "Paid"), ("Acme Ltd UK", "Open"), ("O'Brien", "Open")]


def listed(row, customers=CUSTOMERS):
    edit = '<button data-tell="{0}">Edit</button>'
    return "".join(row.format(name, status, edit.format(name)) for name, status in customers)


HEAD = "<tr><th>Customer<th>Status ▲<th>Actions</tr>"
ROWS = listed("<tr><td>{0}<td>{1}<td>{2}</tr>")
TABLE = f"<table>{HEAD}{ROWS}</table>"
LINE = "<style>.line { display: flex } .line > * { width: 150px; margin: 0 }</style>"
WITH_COLUMNS = {
    "a table": TABLE,
    "a table with no header cells": f"<table><tr><td>Customer<td>Status<td></tr>{ROWS}</table>",
    "a table whose header is a table of its own": f"<div><table>{HEAD}</table></div><div><table>{ROWS}</table></div>",
    "a table with spans and a footer": """<table><tr><th rowspan=2>Customer<th colspan=2>Account<tr><th>Status<th>Do"""
    + f"<tr><td colspan=3>Europe</tr>{ROWS}<tfoot><tr><td>All<td>3<td></table>",
    "a grid": LINE
    + "<div role=grid><div role=row class=line><p role=columnheader>Customer<p role=columnheader>Status</div>"
    + listed("<div role=row class=line><p role=gridcell>{0}<p role=gridcell>{1}<p role=gridcell>{2}</div>")
    + "</div>",
    "a grid with a pinned column": LINE
    + "<div role=grid><div role=row class=line><p role=columnheader aria-colindex=1>Customer"
    + "<p role=columnheader aria-colindex=2>Status</div><div style='display:flex'><div>"
    + "".join(
        f"<div role=row class=line style='height:30px' aria-rowindex={number}>"
        f"<p role=gridcell aria-colindex=1>{name}</div>"
        for number, (name, _) in enumerate(CUSTOMERS)
    )
    + "</div><div>"
    + "".join(
        f"<div role=row class=line style='height:30px' aria-rowindex={number}>"
        + listed("<p role=gridcell aria-colindex=2>{1}<p role=gridcell aria-colindex=3>{2}</div>", [customer])
        for number, customer in enumerate(CUSTOMERS)
    )
    + "</div></div></div>",
    "rows with no roles": LINE
    + "<div class=line><b>Customer</b><b>Status</b><b>Do</b></div><div>"
    + listed("<div class=line><div>{0}</div><div>{1}</div><div>{2}</div></div>")
    + "</div>",
}
WITHOUT_COLUMNS = {
    "a list": f"<ul>{listed('<li>{0} <p>{1}</p>{2}')}</ul>",
    "cards": listed("<div class=x1><div class=x2><h3>{0}</h3><p>{1}</p></div><div class=x3>{2}</div></div>"),
    "cards of captioned values": listed(
        "<div class=box><div class=pair><i>Name</i> <p>{0}</p></div>"
        "<div class=pair><i>State</i> <p>{1}</p></div>{2}</div>"
    ),
    "a CSS grid": "<div style='display:grid;grid-template-columns:9em 9em 4em'>"
    + listed("<span>{0}</span><span>{1}</span>{2}")
    + "</div>",
}
PAGES = WITH_COLUMNS | WITHOUT_COLUMNS
SCENES = {}
for kind, page in PAGES.items():
    SCENES[f"A row of {kind}"] = Scene(
        page,
        [
            "Press Element | row=Acme Ltd UK >> Edit",
            "Press Element | row=acme ltd>>Edit",
            "Press Element | row=O'Brien >> role=button",
            "Press Element | row=Open >> row=UK >> Edit",
            "Assert Presence | row=Acme Ltd >> Paid | 0",
            "Assert Count | row=Open | 2 | 0",
            "Assert Presence | row=Acme Ltd >> Open | 0",
        ],
        [f"pressed {name}" for name in ("Acme Ltd UK", "Acme Ltd", "O'Brien", "Acme Ltd UK")],
        fails="'row=Acme Ltd >> Open' is missing",
    )
    SCENES[f"A row of {kind} that has lost its button"] = Scene(
        page.replace('<button data-tell="Acme Ltd">Edit</button>', "<span></span>"),
        ["Press Element | row=Acme Ltd >> Edit"],
        [],
        fails="is missing",
    )
for kind, page in WITH_COLUMNS.items():
    SCENES[f"A column of {kind}"] = Scene(
        page,
        [
            "Assert List | column=Status | Paid|Open|Open | 0",
            "Assert Text | row=O'Brien >> column=Status | Open | 0",
            "Assert Presence | column=Status >> row=Paid >> Acme Ltd | 0",
            "Assert Presence | column=Customer >> Paid | 0",
        ],
        fails="'column=Customer >> Paid' is missing",
    )

CITY = "<label>City <input name={0}></label>"
SECTIONS = {
    "fieldsets": "<fieldset><legend>{0} address</legend>{1}</fieldset>",
    "named regions": "<section aria-label='{0} address'>{1}</section>",
    "headings with no wrapper": "<h2>{0} address</h2><h3>Place</h3><p>{1}</p>",
    "headers with a button": "<div><div style='display:flex'><h3>{0} address</h3><button>Help</button></div>{1}</div>",
    "headers with a subtitle": "<div><div><h3>{0} address</h3><p>Where it goes</p></div><div>{1}</div></div>",
    "titles that are no headings": "<div class=box><div class=name>{0} address</div><div>{1}</div></div>",
    "accordions": "<button aria-controls={0} aria-expanded=true>{0} address</button><div id={0}>{1}</div>",
    "details": "<details open><summary>{0} address</summary>{1}</details>",
}
for kind, section in SECTIONS.items():
    billing, delivery = (section.format(name, CITY.format(name)) for name in ("Billing", "Delivery"))
    SCENES[f"Sections as {kind}"] = Scene(
        f"<nav><a href=#>Delivery address</a></nav><h1>Order</h1>{billing}{delivery}",
        [
            "Enter Text | in=Delivery address >> City | Oslo",
            "Enter Text | in=Order >> in=Billing address >> City | Rome",
        ],
        ["Delivery=Oslo", "Billing=Rome"],
    )
    SCENES[f"Sections as {kind}, of which one has lost its field"] = Scene(
        section.format("Billing", "<p>Not set</p><p>Sorry</p>") + delivery,
        ["Enter Text | in=Billing address >> City | Oslo"],
        [],
        fails="is missing",
    )

TOTALS = {
    "a table": "<table><tr><th>Subtotal<td>$20<tr><th>Total<td>$25<tr><th>Tax<td>$5</table>",
    "a list of terms": "<dl><dt>Subtotal<dd>$20<dt>Total<dd>$25<dt>Tax<dd>$5</dl>",
    "tiles with the number on top": LINE
    + "<div class=line><div><h2>$20</h2><p>Subtotal</div><div><h2>$25</h2><p>Total</div></div>",
    "a wide grid": "<div style='display:grid;grid-template-columns:auto 3em;justify-items:start'>"
    "<i>Subtotal</i><i>$20</i><i>Total</i><i>$25</i><i>Tax</i><i>$5</i></div>",
    "an amount in pieces": "<div><p>Total</p><div><span>$</span><span>2</span><span>5</span></div></div><p>$20</p>",
    "a sentence": "<p>Subtotal: <b>$20</b></p><p>Total: <b>$25</b></p>",
    "a column": "<table><tr><th>Subtotal<th>Total<th>Tax<tr><td>$20<td>$25<td>$5</table>",
}
for kind, page in TOTALS.items():
    SCENES[f"Near a text in {kind}"] = Scene(
        page, ["Assert Text | near=Total | $25 | 0", "Assert Text | near=Total | $20 | 0"], fails="but got '$25'"
    )

TREE = """<ul><li><span>Docs</span><ul><li><span>a.png</span> <button data-tell=a>Delete</button></ul>{}</ul>""".format
SCENES |= {
    "A heading with a subtitle keeps its table": Scene(
        f"<section><div><h2>Admins</h2><p>Who may edit</p></div>{TABLE.replace('button', 'i')}</section>",
        ["Assert Absence | in=Admins >> O'Brien | 0"],
        fails="expected 'absent'",
    ),
    "A title with words before it is another's": Scene(
        "<h2>Deleted users</h2><button>Purge</button>", ["Press Element | in=Users >> Purge"], [], "no section is named"
    ),
    "A badge does not make a name partial": Scene(
        "<table><tr><th>Name<th>Owner<th><tr><td>Ana <small>admin</small><td><td><button data-tell=ana>Delete</button>"
        "<tr><td>Bo<td>Ana<td><button data-tell=bo>Delete</button></table>",
        ["Press Element | column=Name >> row=Ana >> Delete", "Press Element | row=Ana >> Delete"],
        ["pressed ana"],
        fails="fits 2 rows",
    ),
    "Near stays in its section": Scene(
        "<h2>Profile</h2><p>Ana</p><h2>Danger</h2><button>Delete</button>",
        ["Press Element | near=Profile >> Delete"],
        [],
        fails="is missing",
    ),
    "Near takes no other caption's value": Scene(
        "<dl><dt>Phone<dd></dd><dt>Fax<dd>123</dl>", ["Assert Presence | near=Phone >> 123 | 0"], fails="is missing"
    ),
    "Near takes no other caption's field": Scene(
        "<p>Nickname</p><div><label>Email <input></label></div>", ["Enter Text | near=Nickname | x"], [], "is missing"
    ),
    "An empty table does not take the next one's rows": Scene(
        f"<table>{HEAD}</table><h2>Archive</h2><table>{ROWS}</table>", ["Assert Count | column=Status | 0 | 1"]
    ),
    "A text that looks like a scope is still found": Scene("<p>in=3 out=4</p>", ["Assert Presence | in=3 out=4 | 0"]),
    "Two rows that fit are listed, and neither is used": Scene(
        TABLE,
        ["Press Element | row=Open >> Edit"],
        [],
        fails="fits 2 rows: 'Acme Ltd UK Open Edit', 'O'Brien Open Edit'",
    ),
    "A check of one value needs one row": Scene(
        TABLE, ["Assert Text | row=Open >> column=Customer | Acme Ltd UK | 0"], fails="is ambiguous"
    ),
    "A text must be in every row that fits": Scene(
        TABLE,
        ["Assert Presence | row=Open >> Edit | 0", "Assert Presence | row=Acme >> Paid | 0"],
        fails="'row=Acme' fits 2 rows",
    ),
    "A selector that fits twice is no scope": Scene(TABLE, ["Press Element | css=tr >> Edit"], [], fails="4 elements"),
    "Quotes ask for a whole cell": Scene(
        TABLE,
        ["Press Element | row=UK >> Edit", 'Press Element | row="UK" >> Edit'],
        ["pressed Acme Ltd UK"],
        "no row holds 'UK'",
    ),
    "A marked part of a name is no whole name": Scene(
        TABLE.replace("<td>Acme Ltd UK", "<td><mark>Acme Ltd</mark> UK"),
        ["Press Element | row=Acme Ltd >> Edit"],
        ["pressed Acme Ltd"],
    ),
    "A toast, a chip and a breadcrumb are no rows": Scene(
        """<div><span>Bolt</span><button>Clear</button></div><nav><ol><li>Customers<li>Bolt</ol></nav>
        <input value=Bolt><button>Search</button>
        <ol><li role=status><b>Bolt</b> <i>was deleted</i><button>Undo</button></ol>"""
        + TABLE,
        ["Assert Absence | row=Bolt | 1", "Assert Absence | row=Acme Ltd | 0"],
        fails="expected 'absent'",
    ),
    "Nothing is absent from a scope that is missing": Scene(
        "<h2>Basket</h2><p>Kettle</p>",
        ["Assert Absence | in=Basket >> Mug | 1", "Assert Absence | in=Baskit >> Mug | 0"],
        fails="no section is named 'Baskit' (Did you mean 'Basket'?)",
    ),
    "A row of a tree has its own button": Scene(
        TREE("<button data-tell=docs>Delete</button>"),
        ["Press Element | row=Docs >> Delete", "Press Element | row=a.png >> Delete"],
        ["pressed docs", "pressed a"],
    ),
    "A row of a tree does not borrow its child's": Scene(
        TREE(""), ["Press Element | row=Docs >> Delete"], [], "is missing"
    ),
    "The one card that a filter leaves is a row": Scene(
        "<h1>Shop</h1><button>Buy</button><div><div><p>Mug</p><button data-tell=mug>Buy</button></div></div>",
        ["Press Element | row=Mug >> Buy"],
        ["pressed mug"],
    ),
    "A row is known by a field's value": Scene(
        "<table><tr><th>Name<th>Count<tr><td><input value=Mug><td><input name=mugs>"
        "<tr><td><input value=Cup><td><input name=cups></table>",
        [
            "Enter Text | row=Cup >> column=Count | 2",
            "Assert List | column=Name | Mug|Cup | 0",
            "Assert Text | row=Cup >> column=Count | 2 | 0",
        ],
        ["cups=2"],
    ),
    "Near picks among equals, and never from another row": Scene(
        TABLE.replace('<button data-tell="Acme Ltd">Edit</button>', ""),
        ["Press Element | near=O'Brien >> Edit", "Press Element | near=Acme Ltd >> Edit"],
        ["pressed O'Brien"],
        fails="is missing",
    ),
    "A scope reaches into a frame": Scene(
        "<h2>Old</h2><button>Pay</button><h2>Card</h2><iframe src='{site}/pay'></iframe>",
        ["Press Element | in=Card >> Pay"],
        ["pressed inner"],
    ),
    "Arrows in a text or a value start no scope": Scene(
        "<ul><li>a >> b <button data-tell=one>Next >></button><li>c <button>Home >> Billing</button></ul>",
        [
            "Press Element | Home >> Billing",
            "Press Element | text=Home >> Billing",
            "Press Element | row=c >> Home >> Billing",
            "Press Element | row=${arrows} >> Next >>",
        ],
        ["pressed Home >> Billing"] * 3 + ["pressed one"],
    ),
    "An element may be a part of a chain": Scene(
        TABLE, ["Press Element | row=O'Brien >> ${edit}"], ["pressed O'Brien"]
    ),
    "Playwright's own chains still work": Scene(
        TABLE,
        [
            "Press Element | css=button >> nth=1",
            "Press Element | css=tr:last-child >> button",
            "Assert Absence | css=.modal >> text=Edit | 1",
        ],
        ["pressed Acme Ltd UK", "pressed O'Brien"],
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.3, screenshots="off")
    pages = {"/pay": "<button data-tell=inner>Pay</button>"}
    return stage.play(SCENES, pages, arrows="a >> b", edit=["Change", "Edit"])


@pytest.mark.parametrize("name", SCENES)
def test_scope(played, name):
    played[name].verify()
