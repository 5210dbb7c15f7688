"""Scopes, counts and lists on a phone's screen."""

import pytest
from rig.selection import needed_of

PASSES = ""


def cases(kit):
    def row(name, y, *, can_edit=True):
        edit = [kit.button(f"Edit {y}", y + 10, x=280)] if can_edit else []
        return kit.row(name, y, kit.text("Open", y + 35), *edit)

    def line(y, *texts):
        return kit.group(
            (0, y, 390, 30), *(kit.label(text, (20 + 120 * at, y, 110, 20)) for at, text in enumerate(texts))
        )

    def address(kind, y):
        return kit.group((0, y, 390, 120), kit.text(f"{kind} address", y), kit.field("City", y + 40, id=kind))

    customers = kit.screen("Customers", kit.rows(row("Acme Ltd UK", 100), row("Acme Ltd", 160)))
    lost = kit.screen("Customers", kit.rows(row("Bolt", 100), row("Acme Ltd", 160, can_edit=False)))
    table = kit.screen("Bill", line(100, "Item", "Price"), line(130, "Tea", "$3"), line(160, "Total", "$25"))
    addresses = kit.screen("Order", address("Billing", 100), address("Delivery", 230))
    return {
        "row": (customers, ["Press Element | row=Acme Ltd >> role=button", "Assert Count | Edit | 2 | 0"], PASSES),
        "two-rows": (customers, ["Press Element | row=Open >> Edit"], "fits 2 rows"),
        "lost-button": (lost, ["Press Element | row=Acme Ltd >> role=button"], "is missing"),
        "column": (
            table,
            [
                "Assert List | column=Price | $3|$25 | 0",
                "Assert Text | near=Total | $25 | 0",
                "Assert Text | row=Tea >> column=Price | $25 | 0",
            ],
            "but got '$3'",
        ),
        "section": (
            addresses,
            [
                "Enter Text | in=Delivery address >> City | Oslo",
                "Assert Text | id=Delivery | Oslo | 0",
                "Assert Attribute | in=Billing address >> City | id | Delivery | 0",
            ],
            "but got 'Billing'",
        ),
    }


@pytest.fixture(scope="module")
def played(bench):
    played = needed_of(cases(bench.kit))
    bench.run(played)
    return played


@pytest.mark.parametrize("name", ["row", "two-rows", "lost-button", "column", "section"])
def test_scope(bench, played, name):
    failure = played[name][2]
    assert failure in bench.failure(name)
    assert bool(failure) == bool(bench.failure(name)), bench.failure(name)
    if name != "section":
        assert bench.events(name) == (["tap Edit 160"] if name == "row" else [])
