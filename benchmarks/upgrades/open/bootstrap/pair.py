"""An invoicing app on Bootstrap 3, and on 5.

Changed beyond the port: New invoice moves to the page's header; a row's Delete becomes an icon; Mark as paid becomes
Record payment; Settings becomes Preferences, Archive "Archive selected", and Email "Billing email"; settings are
saved under /v2.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import assert_text, checkbox, enter, press, radio, read, see, select


def row(number: str, part: str) -> str:
    return f"tr:has-text('{number}') >> {part}"


SAVE = press(".invoice-modal .btn-primary")
TESTS = [
    Test(
        "Create an invoice",
        "/",
        [
            press(".js-add"),
            enter("[name=customer]", text="Iris Studio"),
            enter("[name=amount]", text="640"),
            select("[name=terms]", option="Net 30"),
            checkbox("label:has-text('Attach a PDF')"),
            SAVE,
            see("Saved INV-1009: Iris Studio, $640.00, Net 30, with PDF"),
        ],
    ),
    Test(
        "Correct an amount",
        "/",
        [
            press(row("INV-1003", ".js-edit")),
            enter("[name=amount]", text="3450"),
            select("[name=terms]", option="Net 60"),
            SAVE,
            read(row("INV-1003", ":scope > :nth-child(4)"), equals="$3,450.00"),
            see("Saved INV-1003: Cobalt Labs, $3,450.00, Net 60"),
        ],
    ),
    Test(
        "Delete a draft",
        "/",
        [
            press("[data-page='2']"),
            read(row("INV-1007", ":scope > :nth-child(3)"), equals="Gale Energy"),
            press(row("INV-1007", ".js-ask")),
            press(".js-remove"),
            see("Showing 2 of 7 invoices"),
        ],
    ),
    Test(
        "Record a payment",
        "/",
        [
            press("button:has-text('Status')"),
            press(".js-filter:text-is('Overdue')"),
            press(row("INV-1006", ".dropdown-toggle")),
            press(row("INV-1006", ".js-pay")),
            read(".panel:has-text('Paid total') strong", ".card:has-text('Paid total') p", equals="$1,935.00"),
            see("Invoice INV-1006 marked as paid"),
        ],
    ),
    Test(
        "Find and remind",
        "/",
        [
            enter("[name=query]", text="birch"),
            press("nav form button"),
            press(row("INV-1002", ".dropdown-toggle")),
            press(row("INV-1002", ".js-remind")),
            see("Reminder sent to Birch & Sons"),
        ],
    ),
    Test(
        "Archive two invoices",
        "/",
        [
            checkbox(row("INV-1002", "input")),
            checkbox(row("INV-1004", "input")),
            press(".js-archive"),
            read(".panel:has-text('Overdue total') strong", ".card:has-text('Overdue total') p", equals="$1,840.00"),
            assert_text(row("INV-1004", ".label"), row("INV-1004", ".badge"), equals="Archived"),
        ],
    ),
    Test(
        "Add a customer",
        "/",
        [
            press("role=tab[name='Customers']"),
            enter("[name=name]", text="Juno Print"),
            enter("[name=email]", text="pay@juno.test"),
            enter("[name=credit]", text="2500"),
            press("text=Add customer"),
            see("Added Juno Print (pay@juno.test)"),
        ],
    ),
    Test(
        "Change the settings",
        "/",
        [
            press("role=tab[name='Settings']", "role=tab[name='Preferences']"),
            enter("#company", text="Northwind GmbH"),
            select("[name=currency]", option="EUR"),
            radio("[value=Letter]"),
            checkbox("[name=reminders]"),
            press("text=Save settings"),
            see("Northwind GmbH bills in EUR on Letter, reminders on"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Archive two invoices", 1, prepare=lambda site: site.call("DELETE", "/api/invoices/2")),
    Defect("removed", "Delete a draft", 3, script="plant.remove(\"[data-id='7'] .js-ask\", '')"),
    Defect(
        "replaced",
        "Record a payment",
        4,
        script="""plant.each('.js-pay', '', (item) => {
            item.textContent = 'Write off';
            item.classList.replace('js-pay', 'js-cancel');
        })""",
    ),
    Defect("dead", "Change the settings", 1, script="plant.deaden('[role=tab]', 'Preferences')"),
]

PAIR = Pair(
    title="Bootstrap 3 to 5",
    old=Release(npm=[ESBUILD, "bootstrap@3.4.1", "jquery@3.7.1"]),
    new=Release(npm=[ESBUILD, "bootstrap@5.3.8", "@popperjs/core@2.11.8", "bootstrap-icons@1.13.1"]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
