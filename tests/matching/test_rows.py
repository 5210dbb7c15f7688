import pytest
from matching.pages import PEOPLE, ROWS, listed

from optics.matching.matcher import match

PAIRS = {
    "the same row in another list": (
        listed(ROWS["list"][0], PEOPLE, "Ben", "<h2>Active users</h2><ul>{}</ul>"),
        listed(ROWS["list"][0], PEOPLE, None, "<h2>Archived users</h2><ul>{}</ul>"),
    ),
    "two rows of one name": (
        "<ul><li><b>Mug</b> <i>Small</i> <button>Buy</button>"
        "<li><b>Mug</b> <i>Large</i> <button ours>Buy</button></ul>",
        "<ul><li><b>Mug</b> <i>Large</i> <button ours>Buy</button>"
        "<li><b>Mug</b> <i>Small</i> <button>Buy</button></ul>",
    ),
    "one of two rows of one name": (
        "<ul><li><b>Mug</b> <i>Small</i> <button>Buy</button>"
        "<li><b>Mug</b> <i>Large</i> <button ours>Buy</button></ul>",
        "<ul><li><b>Mug</b> <i>Small</i> <button>Buy</button></ul>",
    ),
    "a row's state changed": (
        "<ul><li><i>Pending</i> <b>Ana</b> <button ours>Open</button>"
        "<li><i>Paid</i> <b>Ben</b> <button>Open</button></ul>",
        "<ul><li><i>Pending</i> <b>Dan</b> <button>Open</button>"
        "<li><i>Paid</i> <b>Ana</b> <button ours>Open</button></ul>",
    ),
    "a row named like another": (
        listed(ROWS["cards"][0], ["Basic", "Pro"], "Pro"),
        listed(ROWS["cards"][0], ["Basic", "Pro Plus"]),
    ),
    "rows became cards": (
        listed(ROWS["list"][0], PEOPLE, "Ben"),
        listed(ROWS["cards"][0].replace("Add to cart", "Edit"), PEOPLE[::-1], "Ben"),
    ),
    "row actions gained the row's name": (
        listed(ROWS["list"][0], PEOPLE, "Ben"),
        listed(ROWS["list"][0].replace("{ours}", "aria-label='Edit {name}' {ours}"), PEOPLE[::-1], "Ben"),
    ),
    "row actions lost the row's name": (
        listed(ROWS["list"][0].replace("{ours}", "aria-label='Edit {name}' {ours}"), PEOPLE, "Ben"),
        listed(ROWS["list"][0], PEOPLE[::-1], "Ben"),
    ),
    "another row's named action": (
        listed(ROWS["list"][0].replace("{ours}", "aria-label='Edit {name}' {ours}"), PEOPLE, "Ben"),
        listed(ROWS["list"][0], ["Ana", "Dan"]),
    ),
    "the only row's test id": (
        listed("<li>{name} <button data-testid=edit {ours}>Edit</button></li>", ["Ben"], "Ben"),
        listed("<li>{name} <button data-testid=edit>Edit</button></li>", ["Dan"]),
    ),
}
for style, (template, around) in ROWS.items():
    before = listed(template, PEOPLE, "Ben", around)
    PAIRS |= {
        f"{style}: row moved": (before, listed(template, ["Dan", "Cleo", "Ana", "Ben"], "Ben", around)),
        f"{style}: the only row left": (before, listed(template, ["Ben"], "Ben", around)),
        f"{style}: row gone": (before, listed(template, ["Ana", "Cleo"], None, around)),
        f"{style}: row replaced": (before, listed(template, ["Ana", "Dan", "Cleo"], None, around)),
        f"{style}: control gone": (before, listed(template, PEOPLE, None, around, without=["Ben"])),
        f"{style}: only a new row has it": (before, listed(template, ["Ben", "Dan"], None, around, without=["Ben"])),
        f"{style}: one of many": (before, listed(template, [f"Name {n}" for n in range(40)] + ["Ben"], "Ben", around)),
        f"{style}: the only row is another": (
            listed(template, ["Ben"], "Ben", around),
            listed(template, ["Dan"], None, around),
        ),
    }


@pytest.mark.parametrize("case", PAIRS)
def test_a_control_follows_its_row(check, case):
    check(*PAIRS[case])


def test_a_refusal_names_the_candidates_and_why(reader, remember):
    template, around = ROWS["table"]
    fingerprint = remember(listed(template, PEOPLE, "Ben", around))
    verdict = match(fingerprint, reader.show(listed(template, ["Ana", "Cleo"], None, around)))
    assert {(str(node), why) for node, why in verdict.turned_down} == {
        ("button 'Edit'", "it belongs to 'Ana', not 'Ben'"),
        ("button 'Edit'", "it belongs to 'Cleo', not 'Ben'"),
    }
