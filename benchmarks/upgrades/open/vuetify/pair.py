"""A stock app on Vuetify 2, and on 3.

Changed beyond the port: Settings moves from the drawer to an icon in the bar; a row's pencil becomes the word Edit;
New product becomes Add product, Apply "Save changes", and the field Stock "Quantity on hand"; approving has a new path.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import Step, assert_text, checkbox, enter, press, radio, read, see, select


def row(text: str, part: str) -> str:
    return f"tr:has-text('{text}') >> {part}"


def field(label: str) -> str:
    return f".v-input:has(label:text-is('{label}')) >> css=input, textarea"


def choose(label: str, option: str) -> Step:
    box = f".v-select:has(label:text-is('{label}'))"
    return select(f"{box} .v-input__slot", f"{box} .v-field", option=option)


def item(title: str) -> str:
    return f".v-list-item:has(:text-is('{title}'))"


def button(name: str) -> str:
    return f"button:has(:text-is('{name}'))"


def figure(caption: str) -> str:
    return f".v-card:has-text('{caption}') .text-h5"


def tick(product: str) -> Step:
    return checkbox(row(product, ".v-simple-checkbox"), row(product, ".v-selection-control__input"))


TESTS = [
    Test(
        "Add a product",
        "/",
        [
            press(button("New product"), button("Add product")),
            enter(field("Name"), text="Foot rest"),
            choose("Category", "Accessories"),
            enter(field("Stock"), field("Quantity on hand"), text="15"),
            checkbox("label:text-is('Listed in the shop')"),
            press(button("Save")),
            see("Saved Foot rest: 15 in Accessories, listed"),
        ],
    ),
    Test(
        "Count a shelf",
        "/",
        [
            enter(field("Search"), text="lamp"),
            press(row("Floor lamp", "button:has(.mdi-pencil)"), row("Floor lamp", button("Edit"))),
            enter(field("Stock"), field("Quantity on hand"), text="22"),
            press(button("Save")),
            read(figure("Units in stock"), equals="283"),
            see("Saved Floor lamp: 22 in Lighting, listed"),
        ],
    ),
    Test(
        "Drop a product",
        "/",
        [
            press("[aria-label='Next page']"),
            read(row("Wall shelf", "td:nth-child(2)"), equals="SHF-552"),
            press(row("Wall shelf", "button:has(.mdi-delete)")),
            press(button("Delete")),
            see("Deleted Wall shelf"),
        ],
    ),
    Test(
        "Hide two products",
        "/",
        [
            choose("Show", "Furniture"),
            tick("Mesh chair"),
            tick("Wall shelf"),
            press(button("Bulk actions")),
            press(item("Hide from shop")),
            see("Unlisted: Mesh chair, Wall shelf"),
        ],
    ),
    Test(
        "Approve an order",
        "/",
        [
            press(item("Orders")),
            read(row("PO-502", "td:nth-child(3)"), equals="$6,075"),
            press(row("PO-502", "button")),
            press(item("Approve")),
            assert_text(row("PO-502", ".v-chip"), equals="Approved"),
        ],
    ),
    Test(
        "Reject an order",
        "/",
        [
            press(item("Orders")),
            press(row("PO-501", "button")),
            press(item("Reject")),
            enter(field("Reason"), text="Over budget"),
            press(button("Reject order")),
            read(figure("Waiting for approval"), equals="1 of 3"),
            see("PO-501 rejected: Over budget"),
        ],
    ),
    Test(
        "Set the alerts",
        "/",
        [
            press(item("Settings"), "[aria-label=Settings]"),
            press("role=tab[name='Alerts']"),
            enter(field("Low stock threshold"), text="25"),
            radio(".v-radio:has-text('Weekly') :is(.v-input--selection-controls__input, .v-selection-control__input)"),
            checkbox("label:text-is('Reorder automatically')"),
            press(button("Apply"), button("Save changes")),
            see("Weekly digest below 25 units, reordering on"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Reject an order", 2, prepare=lambda site: site.call("DELETE", "/api/orders/1")),
    Defect("removed", "Hide two products", 5, script="plant.remove('.v-list-item', 'Hide from shop')"),
    Defect(
        "wrong value", "Count a shelf", 5, prepare=lambda site: site.call("PATCH", "/api/products/8", {"stock": 14})
    ),
    Defect("dead", "Set the alerts", 6, script="plant.deaden('button', 'Save changes')"),
]

FONT = "@mdi/font@7.4.47"
PAIR = Pair(
    title="Vuetify 2 to 3",
    old=Release(npm=[ESBUILD, FONT, "vue@2.7.16", "vuetify@2.7.2"]),
    new=Release(npm=[ESBUILD, FONT, "vue@3.5.48", "vuetify@3.13.8"]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
