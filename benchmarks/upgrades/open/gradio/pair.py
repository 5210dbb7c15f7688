"""A support desk on Gradio 4, and on 6.

Changed beyond the upgrade: Submit becomes "Create ticket", Details Description, Close Resolve, and Quote Estimate.
"""

import json

from benchmarks.upgrades.model import Command, Defect, Pair, Release, Site, Test
from benchmarks.upgrades.steps import Step, assert_text, checkbox, enter, press, radio, read, see, select
from benchmarks.upgrades.writes import Write


def start(site: Site) -> Command:
    offline = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    return Command([site.python, site.source / "desk.py", site.age, site.port], {**offline, "GRADIO_SSR_MODE": "False"})


def write_key(write: Write) -> str | None:
    """Every event goes to one address, with the number of its function and a random session."""
    fields = write.fields()
    if not isinstance(fields, dict) or "fn_index" not in fields:
        return f"{write.method} {write.path}"
    return f"{write.method} {write.path} {fields['fn_index']} {json.dumps(fields.get('data'))}"


def tab(old: str, new: str = "") -> Step:
    return press(f"role=tab[name='{old}']", f"role=tab[name='{new or old}']")


def button(name: str) -> str:
    return f"role=button[name='{name}']"


def field(label: str) -> str:
    return f"label:has(span:text-is('{label}')) :is(input, textarea)"


def choose(label: str, option: str) -> Step:
    return select(f".container > .wrap:has(input[aria-label='{label}'])", option=option)


def box(label: str) -> str:
    return f"label:has(span:text-is('{label}'))"


def row(code: str, name: str) -> str:
    return f":is(div):has(> button):has(strong:text-is('{code}')) > button:text-is('{name}')"


TESTS = [
    Test(
        "Report a fault",
        "/",
        [
            enter(field("Subject"), text="No signal"),
            enter(field("Details"), field("Description"), text="Second floor"),
            choose("Team", "Network"),
            radio(box("High")),
            checkbox(box("Email me updates")),
            press(button("Submit"), button("Create ticket")),
            see("Created T-104: No signal, for Network, High priority, with updates"),
        ],
    ),
    Test(
        "Start a ticket again",
        "/",
        [
            enter(field("Subject"), text="Wrong window"),
            press(button("Clear")),
            enter(field("Subject"), text="Locked out"),
            radio(box("Low")),
            press(button("Submit"), button("Create ticket")),
            see("Created T-104: Locked out, for Hardware, Low priority"),
        ],
    ),
    Test(
        "Work through the queue",
        "/",
        [
            tab("Queue"),
            press(row("T-102", "Close"), row("T-102", "Resolve")),
            read(field("Still open"), equals="2 of 3"),
            press(row("T-103", "Escalate")),
            see("T-103 is now Escalated"),
        ],
    ),
    Test(
        "Look a ticket up",
        "/",
        [
            tab("Assign"),
            choose("Ticket", "T-102"),
            press(button("Look up")),
            read(field("About"), equals="VPN drops"),
            assert_text(field("Owner"), equals="Ben"),
        ],
    ),
    Test(
        "Hand a ticket over",
        "/",
        [
            tab("Assign"),
            choose("Ticket", "T-103"),
            radio(box("Ben")),
            enter(field("Note"), text="Chen is away"),
            press(button("Assign")),
            see("T-103 goes to Ben: Chen is away"),
        ],
    ),
    Test(
        "Send a quote",
        "/",
        [
            tab("Quote", "Estimate"),
            enter("[aria-label=Hours]", text="5"),
            press("button:has-text('Advanced')"),
            enter("[aria-label='number input for Discount']", text="10"),
            press(button("Calculate")),
            read(field("Total"), equals="$360.00"),
            press(button("Send quote")),
            see("Quote of $360.00 sent"),
        ],
    ),
    Test(
        "Change the settings",
        "/",
        [
            tab("Settings"),
            enter(field("Signature"), text="IT team"),
            choose("Language", "German"),
            checkbox(box("Saturdays")),
            checkbox(box("Send an away message")),
            press(button("Save")),
            see("IT team answers in German on Weekdays and Saturdays, away"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Work through the queue", 2, script="plant.remove('.row', 'T-102')"),
    Defect("removed", "Send a quote", 5, script="plant.remove('button', 'Calculate')"),
    Defect(
        "wrong value",
        "Look a ticket up",
        4,
        prepare=lambda site: site.call("PATCH", "/tickets/T-102", {"subject": "VPN is slow"}),
    ),
    Defect("dead", "Report a fault", 6, script="plant.deaden('button', 'Create ticket')"),
]

PAIR = Pair(
    title="Gradio 4 to 6",
    # Gradio leaves its dependencies open, and later ones break it.
    old=Release(pip=["gradio==4.44.1"], as_of="2024-10-05"),
    new=Release(pip=["gradio==6.2.0"], as_of="2026-01-10"),
    start=start,
    reset=lambda site: site.call("POST", "/reset"),
    write_key=write_key,
    landmark="text=New ticket",
    tests=TESTS,
    defects=DEFECTS,
)
