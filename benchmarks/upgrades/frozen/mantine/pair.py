"""A veterinary clinic on Mantine 5, and on 8.

Changed beyond the port: a row's pencil becomes Edit; Book a visit moves to the heading; Remind about visits becomes a
switch; Record payment becomes Mark as paid, with a new path; the search field has another placeholder.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import assert_text, checkbox, enter, press, radio, read, see, select


def row(text: str, part: str) -> str:
    return f"tr:has-text('{text}') >> {part}"


def field(label: str) -> str:
    return f".mantine-InputWrapper-root:has(> label:has-text('{label}')) :is(input, select, textarea)"


def button(name: str) -> str:
    return f"role=button[name='{name}']"


def section(name: str) -> str:
    return f".mantine-NavLink-root:has-text('{name}')"


def caption(text: str) -> str:
    return f"label:has-text('{text}')"


SAVE = press(button("Save"))
TESTS = [
    Test(
        "Register a patient",
        "/",
        [
            press(button("Register patient")),
            enter(field("Name"), text="Waffles"),
            enter(field("Owner"), text="Ivy Chen"),
            select(field("Species"), option="Rabbit"),
            radio(caption("Female")),
            checkbox(caption("Insured")),
            SAVE,
            see("Saved Waffles: Rabbit, Female, 1 kg, insured, with Ivy Chen"),
        ],
    ),
    Test(
        "Record a weight",
        "/",
        [
            enter("[placeholder='Search patients']", "[placeholder='Find by pet or owner']", text="marsh"),
            press(row("Rufus", "button:first-child")),
            enter(field("Weight"), text="29"),
            SAVE,
            read(row("Rufus", "td:nth-child(4)"), equals="29 kg"),
            see("Saved Rufus: Dog, Male, 29 kg, insured, with Helen Marsh"),
        ],
    ),
    Test(
        "Remove a record",
        "/",
        [
            press(button("2")),
            read(row("Bramble", "td:nth-child(3)"), equals="Sam Okafor"),
            press(row("Bramble", "button:last-child")),
            press(button("Remove")),
            see("Removed the record of Bramble"),
        ],
    ),
    Test(
        "Insure a rabbit",
        "/",
        [
            select("[placeholder='All species']", option="Rabbit"),
            read(row("Clover", "td:nth-child(3)"), equals="Nina Petrov"),
            press(row("Pepper", "button:first-child")),
            checkbox(caption("Insured")),
            SAVE,
            see("Saved Pepper: Rabbit, Female, 2 kg, insured, with Aoife Byrne"),
        ],
    ),
    Test(
        "Book a visit",
        "/",
        [
            press(section("Diary")),
            press(button("Book a visit")),
            enter(field("Patient"), text="Clover"),
            select(field("Vet"), option="Dr Costa"),
            select(field("Time"), option="16:00"),
            enter(field("Reason"), text="Nail clip"),
            press(button("Book")),
            see("Today at 16:00: Clover sees Dr Costa for Nail clip"),
        ],
    ),
    Test(
        "Move a visit",
        "/",
        [
            press(section("Diary")),
            press("role=tab[name='Tomorrow']"),
            press(".mantine-Card-root:has-text('Mochi') button"),
            press("role=menuitem[name='Reschedule']"),
            select(field("Time"), option="10:30"),
            press(button("Update visit")),
            see("Tomorrow at 10:30: Mochi sees Dr Walsh for Booster"),
        ],
    ),
    Test(
        "Take a payment",
        "/",
        [
            press(section("Billing")),
            read(row("INV-2042", "td:nth-child(3)"), equals="£142.50"),
            press(row("INV-2042", button("Take payment"))),
            radio(caption("Transfer")),
            enter(field("Reference"), text="SATO-77"),
            press(button("Record payment"), button("Mark as paid")),
            assert_text(".mantine-Alert-message", equals="INV-2042 paid by Transfer, reference SATO-77"),
        ],
    ),
    Test(
        "Set the reminders",
        "/",
        [
            press(section("Reminders")),
            checkbox(caption("Remind about visits")),
            radio(caption("Text message")),
            press(button("Timing and wording")),
            enter(field("Days ahead"), text="3"),
            SAVE,
            see("Reminders for boosters and visits go by Text message, 3 days ahead"),
        ],
    ),
]

# Remove gives way to a button that hands the patient to another practice.
_TRANSFER = """plant.each('[role=dialog] button', 'Remove', (remove) => {
    const transfer = remove.cloneNode(true);
    transfer.querySelector('.mantine-Button-label').textContent = 'Transfer to another vet';
    transfer.onclick = () => fetch('/api/patients/7/transfer', { method: 'POST', body: '{}' });
    remove.replaceWith(transfer);
})"""
DEFECTS = [
    Defect("row gone", "Move a visit", 3, prepare=lambda site: site.call("DELETE", "/api/visits/4")),
    Defect("replaced", "Remove a record", 4, script=_TRANSFER),
    Defect("removed", "Set the reminders", 2, script="plant.remove('.mantine-Switch-root', 'Remind about visits')"),
    Defect("dead", "Take a payment", 6, script="plant.deaden('button', 'Mark as paid')"),
]

_OLD = ["@mantine/core@5.10.5", "@mantine/hooks@5.10.5", "@emotion/react@11.14.0", "@tabler/icons@1.119.0"]
_NEW = ["@mantine/core@8.3.8", "@mantine/hooks@8.3.8", "@tabler/icons-react@3.35.0"]
PAIR = Pair(
    title="Mantine 5 to 8",
    old=Release(npm=[ESBUILD, "react@18.3.1", "react-dom@18.3.1", *_OLD]),
    new=Release(npm=[ESBUILD, "react@19.2.0", "react-dom@19.2.0", *_NEW]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
