"""A wholesale bakery on Material-UI 4, and on MUI 7.

Changed beyond the port: the floating plus becomes New order in the toolbar; Change price becomes an icon; the kinds of
product become tabs; Profile becomes My account; a run's Confirm becomes Start run, with a new path.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import assert_text, checkbox, enter, press, radio, read, see, select


def row(number: str, part: str) -> str:
    return f"tr:has-text('{number}') >> {part}"


def card(name: str, part: str) -> str:
    return f".MuiCard-root:has-text('{name}') >> {part}"


def field(label: str, part: str = "input") -> str:
    return f".MuiTextField-root:has(> label:text-is('{label}')) >> {part}"


def drawn(label: str) -> str:
    return field(label, ".MuiInputBase-root")


def button(name: str) -> str:
    return f"role=button[name='{name}']"


def tab(name: str) -> str:
    return f"role=tab[name='{name}']"


def caption(text: str) -> str:
    return f"label:has-text('{text}')"


SAVE = press(button("Save order"))
TESTS = [
    Test(
        "Take an order",
        "/",
        [
            press(button("add"), button("New order")),
            select(drawn("Customer"), option="Marlow Bistro"),
            select(drawn("Product"), option="Rye"),
            enter(field("Quantity"), text="30"),
            radio(caption("Midday")),
            checkbox(caption("Sliced")),
            SAVE,
            see("W-5127: 30 Rye, sliced, Midday, for Marlow Bistro"),
        ],
    ),
    Test(
        "Enlarge an order",
        "/",
        [
            enter("[placeholder='Filter by customer']", text="corner"),
            press(row("W-5124", "button:first-child")),
            enter(field("Quantity"), text="48"),
            SAVE,
            read(row("W-5124", "td:nth-child(5)"), equals="48"),
            see("W-5124: 48 Croissant, whole, Midday, for Corner Cafe"),
        ],
    ),
    Test(
        "Delete an order",
        "/",
        [
            press(button("Next page"), button("Go to next page")),
            read(row("W-5125", "td:nth-child(3)"), equals="Marlow Bistro"),
            press(row("W-5125", "button:last-child")),
            press(".MuiDialogActions-root button:has-text('Delete')"),
            see("W-5125 was deleted"),
        ],
    ),
    Test(
        "Dispatch two orders",
        "/",
        [
            checkbox(row("W-5121", ".MuiCheckbox-root")),
            checkbox(row("W-5123", ".MuiCheckbox-root")),
            press(button("Dispatch")),
            select(drawn("Driver"), option="Bea"),
            enter("#note-for-the-driver", text="Use the side door"),
            press(button("Confirm"), button("Start run")),
            see("Bea takes W-5121 and W-5123: Use the side door"),
        ],
    ),
    Test(
        "Raise a price",
        "/",
        [
            press(tab("Products")),
            press(button("Pastry"), tab("Pastry")),
            press(card("Almond slice", button("Change price"))),
            enter(field("Unit price"), text="1.50"),
            press(button("Update")),
            assert_text(card("Almond slice", ".MuiCardContent-root p"), equals="£1.50"),
        ],
    ),
    Test(
        "Withdraw a loaf",
        "/",
        [
            read(row("W-5122", "td:nth-child(4)"), equals="Bloomer"),
            press(tab("Products")),
            read(card("Bloomer", ".MuiCardContent-root p"), equals="£2.20"),
            checkbox(card("Bloomer", "label")),
            see("Bloomer costs £2.20 and is withdrawn"),
        ],
    ),
    Test(
        "Stop a customer's credit",
        "/",
        [
            press(tab("Customers")),
            press("li:has-text('Hotel Regent') button"),
            read("[role=dialog] h5", equals="£1,480.00"),
            select(drawn("Payment terms"), option="14 days"),
            checkbox(caption("Stop deliveries")),
            press(button("Apply")),
            see("Hotel Regent pays in 14 days, and deliveries are stopped"),
        ],
    ),
    Test(
        "Ask for the digest",
        "/",
        [
            press(button("account")),
            press("role=menuitem[name='Profile']", "role=menuitem[name='My account']"),
            enter(field("Email"), text="orders@bakery.example"),
            checkbox(caption("Send me the daily digest")),
            press(button("Save")),
            see("Ruth Calder gets the digest at orders@bakery.example"),
        ],
    ),
]

# Dispatch gives way to a button that refunds the ticked orders.
_REFUND = """plant.each('.MuiToolbar-root button', 'Dispatch', (dispatch) => {
    dispatch.firstChild.data = 'Refund';
    dispatch.addEventListener('click', (event) => {
        event.stopPropagation();
        fetch('/api/refunds', { method: 'POST', body: '{}' });
    });
})"""
DEFECTS = [
    Defect("row gone", "Enlarge an order", 2, prepare=lambda site: site.call("DELETE", "/api/orders/5")),
    Defect("replaced", "Dispatch two orders", 3, script=_REFUND),
    Defect("removed", "Ask for the digest", 2, script="plant.remove('[role=menuitem]', 'My account')"),
    Defect(
        "wrong value",
        "Stop a customer's credit",
        3,
        prepare=lambda site: site.call("PUT", "/api/customers/2", {"balance": "148.00"}),
    ),
]

_OLD = ["@material-ui/core@4.12.4", "@material-ui/icons@4.11.3", "@material-ui/lab@4.0.0-alpha.61"]
_NEW = ["@mui/material@7.3.4", "@mui/icons-material@7.3.4", "@emotion/react@11.14.0", "@emotion/styled@11.14.1"]
PAIR = Pair(
    title="Material-UI 4 to MUI 7",
    old=Release(npm=[ESBUILD, "react@17.0.2", "react-dom@17.0.2", *_OLD]),
    new=Release(npm=[ESBUILD, "react@19.2.0", "react-dom@19.2.0", *_NEW]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
