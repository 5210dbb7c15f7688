"""The school app of the Ant Design pair on Fluent UI 8, and on 9, which shares no code with it.

Changed beyond the port: the side links become tabs, the editing panel a dialog, and teachers gain avatars. About a
dozen buttons, labels and questions are reworded.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import Step, assert_text, checkbox, enter, press, radio, read, see, select


def row(title: str, part: str) -> str:
    return f":is([role=row], tr):has-text('{title}') >> {part}"


def named(role: str, old: str, new: str = "") -> tuple[str, str]:
    return f"role={role}[name=/^{old}( ?[*])?$/]", f"role={role}[name=/^{new or old}( ?[*])?$/]"


def go_to(place: str) -> Step:
    return press(f"nav button:has-text('{place}')", f".places button:has-text('{place}')")


def open_menu(title: str) -> Step:
    return press(row(title, "[aria-haspopup]"))


def pick(title: str) -> Step:
    return checkbox(row(title, "role=checkbox"), row(title, "td >> nth=0"))


SEATS = "[data-part=figure]"
TESTS = [
    Test(
        "Add a course",
        "/",
        [
            press(named("menuitem", "New")[0], "button:has-text('New course')"),
            enter(*named("textbox", "Title"), text="Glass"),
            select(".ms-ComboBox", "role=combobox", option="Middle"),
            press(*named("button", "Save", "Create")),
            see("Saved Glass, Middle, 10 seats"),
        ],
    ),
    Test(
        "Find and edit",
        "/",
        [
            enter("role=searchbox", text="we"),
            press(row("Weaving", "[title=Edit]"), row("Weaving", "[aria-label='Edit course']")),
            enter("role=spinbutton", text="20<enter>"),
            press(*named("button", "Save")),
            read(SEATS, equals="51"),
        ],
    ),
    Test(
        "Delete a course",
        "/",
        [
            open_menu("Joinery"),
            press(*named("menuitem", "Delete")),
            press(*named("button", "Delete")),
            see("Deleted Joinery"),
        ],
    ),
    Test(
        "Close two courses",
        "/",
        [
            pick("Pottery"),
            pick("Joinery"),
            press("button:has-text('Close selected')"),
            see("Closed courses 1 and 4"),
            press(row("Baking", "role=switch"), row("Baking", ".fui-Switch")),
            assert_text(SEATS, equals="54"),
        ],
    ),
    Test(
        "Look and copy",
        "/",
        [
            open_menu("Etching"),
            press(*named("menuitem", "Details")),
            read("text=R-605", equals="R-605"),
            press(*named("button", "Close", "Dismiss")),
            open_menu("Welding"),
            press(*named("menuitem", "Duplicate", "Make a copy")),
            see("Copied Welding"),
        ],
    ),
    Test(
        "Enrol a student",
        "/",
        [
            go_to("Enrol"),
            enter("role=textbox", text="Lena Voss"),
            select("role=combobox", option="Joinery"),
            checkbox(".ms-Checkbox-label", ".fui-Checkbox"),
            press(*named("button", "Submit", "Enrol")),
            see("Lena Voss joins Joinery, terms accepted"),
        ],
    ),
    Test(
        "Change the billing",
        "/",
        [
            go_to("Settings"),
            press("[role=tab]:has-text('Billing')"),
            radio("label:has-text('Termly')", ".fui-Radio:has-text('Termly')"),
            enter("role=textbox", text="Accounts"),
            press("role=switch"),
            press(*named("button", "Apply", "Save")),
            see("Termly bills from Accounts, reminders on"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Delete a course", 1, prepare=lambda site: site.call("DELETE", "/api/courses/4")),
    Defect("removed", "Add a course", 4, script="plant.each('button', 'Create', (each) => each.remove())"),
    Defect("removed", "Look and copy", 6, script="plant.each('[role=menuitem]', 'a copy', (each) => each.remove())"),
    Defect("dead", "Change the billing", 2, script="plant.deaden('[role=tab]', 'Billing')"),
]

COMMON = [ESBUILD, "react@18.3.1", "react-dom@18.3.1"]
PAIR = Pair(
    title="Fluent UI 8 to 9",
    old=Release(npm=[*COMMON, "@fluentui/react@8.122.9", "@fluentui/react-icons-mdl2@1.3.82"]),
    new=Release(npm=[*COMMON, "@fluentui/react-components@9.75.3"]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
