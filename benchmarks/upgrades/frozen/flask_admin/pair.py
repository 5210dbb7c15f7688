"""A lending library on Flask-Admin 1, and on 2, whose default theme went from Bootstrap 2 to 4."""

from benchmarks.upgrades.library import reset_store
from benchmarks.upgrades.model import Command, Defect, Pair, Release, Site, Test
from benchmarks.upgrades.steps import assert_text, checkbox, enter, press, read, see, select


def start(site: Site) -> Command:
    return Command([site.python, "-B", site.source / "lending.py", site.port])


def row(text: str, part: str) -> str:
    return f".model-list tr:has-text('{text}') >> {part}"


def link(name: str) -> str:
    return f"a:text-is('{name}')"


def drawn(name: str) -> str:
    return f":has(> select#{name}) > .select2-container"


BOOKS = "/admin/book/"
EDIT = "[title='Edit Record']"
SAVE = press("[type=submit][value=Save]")
TESTS = [
    Test(
        "Add a book",
        BOOKS,
        [
            press(link("Create")),
            select(drawn("branch"), option="Riverside"),
            enter("#title", text="Shirley"),
            enter("#author", text="Charlotte Bronte"),
            checkbox("#lendable"),
            SAVE,
            see("Record was successfully created"),
        ],
    ),
    Test(
        "Move a book",
        BOOKS,
        [
            press(row("Persuasion", EDIT)),
            select(drawn("branch"), option="Central"),
            enter("#shelf", text="R-44"),
            SAVE,
            read(row("Persuasion", ".col-shelf"), equals="R-44"),
            assert_text(row("Persuasion", ".col-branch"), equals="Central"),
        ],
    ),
    Test(
        "Delete a book",
        "/admin/",
        [
            press(link("Books")),
            press(f".pagination {link('2')}"),
            read(row("Dracula", ".col-author"), equals="Bram Stoker"),
            press(row("Dracula", "button")),
            see("Record was successfully deleted"),
        ],
    ),
    Test(
        "Look a book up",
        BOOKS,
        [
            enter("[name=search]", text="austen<enter>"),
            press("[title='Sort by Year']"),
            press(row("Emma", "[title='View Record']")),
            read("tr:has-text('Shelf') > td:last-child", equals="F-04"),
            see("1815"),
        ],
    ),
    Test(
        "Filter by author",
        BOOKS,
        [
            press(link("Add Filter")),
            press(".filter:text-is('Author')"),
            enter("input.filter-val", text="Thoreau"),
            press("#filter_form [type=submit]"),
            read(row("Walden", ".col-year"), equals="1854"),
            see("Reset Filters"),
        ],
    ),
    Test(
        "Send two books for rebinding",
        BOOKS,
        [
            checkbox(row("Middlemarch", "[name=rowid]")),
            checkbox(row("Kidnapped", "[name=rowid]")),
            press(link("With selected")),
            press(link("Send for rebinding")),
            see("Middlemarch and Kidnapped went for rebinding"),
        ],
    ),
    Test(
        "Edit a member",
        "/admin/",
        [
            press(link("People")),
            press(link("Members")),
            press(row("Ben Coulter", EDIT)),
            enter(".modal #name", text="Benjamin Coulter"),
            checkbox(".modal #newsletter"),
            SAVE,
            see("Benjamin Coulter"),
        ],
    ),
    Test(
        "Correct an address in place",
        "/admin/member/",
        [
            read(row("Clara Voss", ".col-plan"), equals="Student"),
            press(row("Clara Voss", ".col-email a")),
            enter(".editable-input input", text="voss@example.test"),
            press(".editable-submit"),
            see("voss@example.test"),
        ],
    ),
]

# The action of the menu gives way to one that deletes.
_DISCARD = """plant.each('.dropdown-item', 'Send for rebinding', (item) => {
    item.textContent = 'Discard copies';
    item.setAttribute('onclick', "return modelActions.execute('delete');");
})"""
_MISFILE = "plant.each('td', 'F-04', (cell) => (cell.textContent = 'F-40'))"
DEFECTS = [
    Defect("row gone", "Move a book", 1, prepare=lambda site: site.call("POST", "/withdraw/2")),
    Defect("removed", "Add a book", 6, script="plant.remove('[type=submit][value=Save]', '')"),
    Defect("replaced", "Send two books for rebinding", 4, script=_DISCARD),
    Defect("wrong value", "Look a book up", 4, script=_MISFILE),
]

_DATABASE = ["flask-sqlalchemy==3.1.1", "sqlalchemy==2.0.59"]
PAIR = Pair(
    title="Flask-Admin 1 to 2",
    old=Release(pip=["flask-admin==1.6.1", "flask==2.3.3", "wtforms==3.1.2", *_DATABASE]),
    new=Release(pip=["flask-admin==2.2.1", "flask==3.1.3", "wtforms==3.3.2", *_DATABASE]),
    start=start,
    reset=reset_store,
    ready_path="/admin/",
    tests=TESTS,
    defects=DEFECTS,
)
