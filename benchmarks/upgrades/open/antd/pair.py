"""A school app on Ant Design 3, and on 6.

Changed beyond the port: a row's links become icons, two columns and two fields trade places, a group of radio buttons
becomes a segmented bar, and about a dozen buttons, labels and hints are reworded.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import Step, assert_text, checkbox, enter, press, radio, read, see, select


def row(title: str, part: str) -> str:
    return f"tr:has-text('{title}') >> {part}"


def item(label: str, part: str) -> str:
    return f".ant-form-item:has(label:text-is('{label}')) >> {part}"


def button(old: str, new: str = "") -> Step:
    return press(f"button:has(span:text-is('{old}'))", f"button:has(span:text-is('{new or old}'))")


def row_action(title: str, link: str, icon: str) -> Step:
    return press(row(title, f"a:has-text('{link}')"), row(title, f"button:has(.anticon-{icon})"))


def menu(old: str, new: str = "") -> Step:
    return press(f"li[role=menuitem]:has-text('{old}') >> nth=-1", f"li[role=menuitem]:has-text('{new or old}')")


SEATS = ".ant-statistic-content-value"
TESTS = [
    Test(
        "Add a course",
        "/",
        [
            button("New course", "Add course"),
            enter(item("Title", "input"), text="Glass"),
            select(item("Level", ".ant-select"), option="Middle"),
            enter(item("Seats", "input"), text="7"),
            button("OK", "Save"),
            see("Saved Glass, Middle, 7 seats"),
        ],
    ),
    Test(
        "Find and edit",
        "/",
        [
            enter("[placeholder^=Search]", text="we"),
            press("button:has(.anticon-search)"),
            row_action("Weaving", "Edit", "edit"),
            enter(item("Seats", "input"), text="20"),
            button("OK", "Save"),
            read(SEATS, equals="51"),
        ],
    ),
    Test(
        "Delete a course",
        "/",
        [
            press(".ant-pagination-next"),
            row_action("Etching", "Delete", "delete"),
            button("Yes", "Delete"),
            see("Deleted Etching"),
        ],
    ),
    Test(
        "Close two courses",
        "/",
        [
            checkbox(row("Pottery", "label")),
            checkbox(row("Joinery", "label")),
            press("button:has-text('Close selected')"),
            see("Closed courses 1 and 4"),
            press(row("Baking", "role=switch")),
            assert_text(SEATS, equals="54"),
        ],
    ),
    Test(
        "Sort and look",
        "/",
        [
            press("th:has-text('Seats')"),
            row_action("Etching", "More", "ellipsis"),
            menu("Details", "View details"),
            read(".ant-descriptions-item-content >> nth=1", equals="Room 605"),
            press(".ant-drawer-close"),
            row_action("Welding", "More", "ellipsis"),
            press(".ant-dropdown:not(.ant-dropdown-hidden) li:has-text('Duplicate')"),
            see("Copied Welding"),
        ],
    ),
    Test(
        "Filter by level",
        "/",
        [
            press("th .anticon-filter", ".ant-table-filter-trigger"),
            press(".ant-dropdown li:has-text('Middle')"),
            press(".ant-dropdown a:text-is('OK')", ".ant-dropdown button:has-text('OK')"),
            read(row("Weaving", "td:nth-child(3)"), row("Weaving", "td:nth-child(4)"), equals="Yuki Mori"),
        ],
    ),
    Test(
        "Enrol a student",
        "/",
        [
            menu("Enrol"),
            enter(item("Student name", "input"), item("Full name", "input"), text="Lena Voss"),
            select(item("Course", ".ant-select"), option="Joinery"),
            button("Next", "Continue"),
            checkbox(".ant-checkbox-wrapper"),
            button("Done", "Enrol student"),
            see("Lena Voss joins Joinery, terms accepted"),
        ],
    ),
    Test(
        "Change the billing",
        "/",
        [
            press(".ant-menu-submenu-title"),
            menu("Settings"),
            press("[role=tab]:has-text('Billing')"),
            radio("label:has-text('Termly')"),
            press(".ant-collapse-header"),
            enter(item("Sender", "input"), text="Accounts"),
            press("role=switch"),
            button("Submit", "Save changes"),
            see("Termly bills from Accounts, reminders on"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Delete a course", 2, prepare=lambda site: site.call("DELETE", "/api/courses/6")),
    Defect("removed", "Enrol a student", 6, script="plant.each('button', 'Enrol student', (each) => each.remove())"),
    Defect(
        "removed",
        "Find and edit",
        3,
        script="plant.each('tr', 'Weaving', (row) => row.querySelector('button:has(.anticon-edit)')?.remove())",
    ),
    Defect("dead", "Change the billing", 3, script="plant.deaden('.ant-tabs-tab', 'Billing')"),
]

PAIR = Pair(
    title="Ant Design 3 to 6",
    old=Release(npm=[ESBUILD, "react@16.14.0", "react-dom@16.14.0", "antd@3.26.20"]),
    new=Release(npm=[ESBUILD, "react@18.3.1", "react-dom@18.3.1", "antd@6.1.0", "@ant-design/icons@6.1.0"]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
