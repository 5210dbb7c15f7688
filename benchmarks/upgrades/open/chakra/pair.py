"""A team app on Chakra UI 2, and on 3, whose selects are drawn and whose icons come from another set.

Changed beyond the port: Invite moves to the page's header and has a new path; a row's Actions becomes an icon; Remove
becomes "Remove from team", and Leave "Time off"; the carry-over checkbox becomes a switch.
"""

from benchmarks.upgrades.library import ESBUILD, bundle, reset_store, start_store
from benchmarks.upgrades.model import Defect, Pair, Release, Test
from benchmarks.upgrades.steps import Step, assert_text, checkbox, enter, press, radio, read, see, select


def row(name: str, part: str) -> str:
    return f"tr:has-text('{name}') >> {part}"


def card(name: str, part: str) -> str:
    return f":is(.chakra-card, .chakra-card__root):has-text('{name}') >> {part}"


def named(role: str, name: str) -> str:
    return f"role={role}[name='{name}']"


def choose(label: str, option: str) -> Step:
    return select(named("combobox", label), option=option)


def figure(caption: str) -> str:
    return f"dl:has-text('{caption}') dd"


def open_menu(name: str) -> Step:
    return press(row(name, "[aria-haspopup=menu]"))


SAVE = press(named("button", "Save"))
OPEN_LEAVE = press(named("tab", "Leave"), named("tab", "Time off"))
TESTS = [
    Test(
        "Invite a person",
        "/",
        [
            press(named("button", "Invite")),
            enter(named("textbox", "Name"), text="Hana Sato"),
            enter(named("textbox", "Email"), text="hana@orbit.test"),
            choose("Role", "Member"),
            checkbox("label:has-text('Send a welcome mail')"),
            SAVE,
            see("Hana Sato (hana@orbit.test) is now Member, welcome mail queued"),
        ],
    ),
    Test(
        "Promote a person",
        "/",
        [
            press(row("Chen Wei", "[aria-label=Edit]")),
            enter(named("textbox", "Email"), text="c.wei@orbit.test"),
            choose("Role", "Admin"),
            SAVE,
            assert_text(row("Chen Wei", "td:nth-child(2)"), equals="c.wei@orbit.test"),
        ],
    ),
    Test(
        "Remove a person",
        "/",
        [
            press("[aria-label='next page' i]"),
            open_menu("Freya Lund"),
            press(named("menuitem", "Remove"), named("menuitem", "Remove from team")),
            press(named("button", "Remove")),
            read(figure("Seats in use"), equals="5 of 10"),
            see("Freya Lund has left the team"),
        ],
    ),
    Test(
        "Secure an account",
        "/",
        [
            enter("[placeholder='Search people']", text="ha"),
            read(row("Eli Haddad", "td:nth-child(2)"), equals="eli@orbit.test"),
            open_menu("Eli Haddad"),
            press(named("menuitem", "Reset password")),
            see("Reset link sent to eli@orbit.test"),
        ],
    ),
    Test(
        "Swap a seat",
        "/",
        [
            checkbox(row("Ben Okafor", "label")),
            read(figure("Seats in use"), equals="5 of 10"),
            checkbox(row("Dara Novak", "label")),
            read(figure("Seats in use"), equals="6 of 10"),
            see("Dara Novak is active"),
        ],
    ),
    Test(
        "Decide on leave",
        "/",
        [
            OPEN_LEAVE,
            press(card("Chen Wei", named("button", "Approve"))),
            read(figure("Leave booked"), equals="2 days"),
            press(card("Freya Lund", named("button", "Decline"))),
            see("Declined: Holiday for Freya Lund"),
        ],
    ),
    Test(
        "Ask for leave",
        "/",
        [
            OPEN_LEAVE,
            choose("Kind", "Training"),
            enter("role=spinbutton", text="3"),
            press(named("button", "Request leave")),
            see("Asked for 3 days of Training"),
        ],
    ),
    Test(
        "Change the policy",
        "/",
        [
            press(named("tab", "Policy")),
            enter(named("textbox", "Days a year"), text="28"),
            radio("label:has-text('People team')"),
            checkbox("label:has-text('Carry unused days over')"),
            press(named("button", "Update policy")),
            see("28 days a year, approved by People team, carry-over on"),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Remove a person", 2, prepare=lambda site: site.call("DELETE", "/api/people/6")),
    Defect(
        "removed",
        "Decide on leave",
        2,
        script="plant.each('.chakra-card__root', 'Chen Wei', (card) => card.querySelector('button').remove())",
    ),
    Defect(
        "replaced",
        "Secure an account",
        4,
        script="plant.each('[role=menuitem]', 'Reset password', (item) => (item.textContent = 'Reset two-factor'))",
    ),
    Defect("dead", "Ask for leave", 1, script="plant.deaden('[role=tab]', 'Time off')"),
]

COMMON = [ESBUILD, "react@18.3.1", "react-dom@18.3.1", "@emotion/react@11.14.0"]
CHAKRA_2 = ["@chakra-ui/react@2.10.9", "@chakra-ui/icons@2.2.4", "@emotion/styled@11.14.1", "framer-motion@11.18.2"]
PAIR = Pair(
    title="Chakra UI 2 to 3",
    old=Release(npm=[*COMMON, *CHAKRA_2]),
    new=Release(npm=[*COMMON, "@chakra-ui/react@3.38.0", "react-icons@5.5.0"]),
    build=bundle,
    start=start_store,
    reset=reset_store,
    tests=TESTS,
    defects=DEFECTS,
)
