"""Healing on phones, with the code that heals in browsers."""

import re

import pytest
from rig.model import ScriptedModel, press
from rig.phone import App


def people(kit, names, prefix):
    places = zip(names, range(100, 700, 60), strict=False)
    rows = (kit.row(name, y, kit.button("Edit", y + 10, f"{prefix}_{name.lower()}", x=280)) for name, y in places)
    return kit.screen("People", kit.rows(*rows))


def menu(kit, *titles):
    places = zip(titles, range(100, 700, 60), strict=False)
    return kit.screen("Settings", kit.rows(*(kit.row(title, y, kit.text("On", y + 35)) for title, y in places)))


def row_of(name):
    return lambda prompt: press(re.search(rf'(e\d+) button "{name}"', prompt)[1])


@pytest.fixture(scope="module")
def healed(bench):
    kit = bench.kit
    before = {
        "id": (
            kit.screen("Account", kit.button("Sign in", 200, "login"), kit.button("Register", 300)),
            ["Press Element | id=login"],
        ),
        "field": (
            kit.screen("Search", kit.field("Find", 200, "query"), kit.field("City", 300)),
            ["Enter Text | id=query | tea"],
        ),
        "row": (people(kit, ["Ana", "Ben", "Cy"], "edit"), ["Press Element | id=edit_ana", "Assert Presence | People"]),
        "removed": (people(kit, ["Ana", "Ben", "Cy"], "edit"), ["Press Element | id=edit_ben"]),
        "label": (menu(kit, "Battery", "Sound"), ["Press Element | Battery"]),
        "heading": (menu(kit, "Settings", "Sound"), ["Press Element | Settings"]),
    }
    bench.run(before, exits=0)
    after = {
        "id": kit.screen("Account", kit.button("Register", 200), kit.button("Sign in", 300, "enter")),
        "field": kit.screen("Search", kit.field("City", 200), kit.field("Find", 300, "terms")),
        "row": people(kit, ["Ben", "Cy", "Ana"], "change"),
        "removed": people(kit, ["Ana", "Cy"], "edit"),
        "label": menu(kit, "Sound", "My battery"),
        "heading": menu(kit, "Sound"),
    }
    bench.run({name: (source, before[name][1]) for name, source in after.items()}, exits=1)
    return bench.project.tests, {name: bench.events(name) for name in after}


@pytest.mark.parametrize(
    ("name", "event"), [("id", "tap Sign in"), ("field", "Find=tea"), ("row", "tap Edit"), ("label", "tap My battery")]
)
def test_a_changed_element_heals_from_memory(healed, name, event):
    tests, events = healed
    assert (tests[name]["status"], tests[name]["steps"][1]["heal"]["by"]) == ("passed", "memory")
    assert events[name] == [event]


def test_a_row_heals_to_its_own_button(healed):
    assert "ana" in healed[0]["row"]["steps"][1]["heal"]["to"].lower()


@pytest.mark.parametrize("name", ["removed", "heading"])
def test_a_removed_row_is_refused(healed, name):
    tests, events = healed
    assert tests[name]["error"]["code"] == "E0201"
    assert events[name] == []


def test_a_model_heals_and_its_guards_hold(bench, healed):
    kit = bench.kit
    basket = kit.screen("Basket", kit.button("Proceed", 200), kit.button("Delete account", 300))
    with ScriptedModel(row_of("Proceed"), row_of("Delete account")) as model:
        bench.project.env |= {"OPENAI_API_KEY": "key-for-the-script"}
        bench.configure(ai_self_heal=True, llm_models=[{"openai": {"url": model.url, "capabilities": {"model": "m"}}}])
        bench.run(
            {"model": (App(basket), ["Press Element | Next"]), "risky": (App(basket), ["Press Element | Save"])},
            exits=1,
        )
    assert model.requests[0].has_image
    assert [heal["by"] for heal in bench.project.heals] == ["model"]
    assert (bench.events("model"), bench.events("risky")) == (["tap Proceed"], [])
