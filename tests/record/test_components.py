"""Flows on the same controls in four component libraries, and in two editors. Each saved test must pass unedited."""

import json
import re

import pytest
from rig.libraries import page_of
from rig.person import Person, centre, is_in_plain_words, locators_in, saved_modules

SAID_BY_APP = ("booked", "saved", "deleted")


def book_in_mui(person):
    page = person.page
    # A busy machine stretches a held press past 200 ms, and MUI then chooses the option that opened under the pointer.
    person.click("Spain", delay=0)
    person.press("option", "Belgium")
    person.click("Express", delay=0)
    person.press("option", "Insurance")
    person.press("option", "Express")
    person.key("Escape")
    person.type("Yor", into=page.get_by_role("combobox", name="City"))
    person.press("option", "York")
    person.type("20301231", into=page.get_by_role("spinbutton", name="Year"))
    person.click("Gift wrap")
    person.drag(centre(page.locator(".MuiSlider-thumb")), centre(page.locator(".MuiSlider-rail"), 0.65))


def book_in_antd(person):
    page = person.page
    person.click(page.locator(".ant-select").first)
    page.mouse.move(*centre(page.get_by_text("Portugal")))
    page.mouse.wheel(0, -3000)
    person.click("Belgium")
    person.click(page.locator(".ant-select").nth(1))
    person.click("Insurance")
    person.click(page.locator(".ant-select-item-option", has_text="Express"))
    page.mouse.click(1000, 500)
    person.type("Yor", into=page.locator(".ant-select").nth(2))
    person.click("York")
    person.type("2030-12-31", into="Delivery date")
    person.key("Tab")
    person.click(page.get_by_role("switch"))
    person.drag(centre(page.get_by_role("slider")), centre(page.locator(".ant-slider-rail"), 0.65))


def book_in_bootstrap(person):
    page = person.page
    person.click("Country")
    person.type("Belg")
    person.click(page.get_by_role("option", name="Insurance"))
    person.type("York", into="City")
    person.key("Tab")
    person.type("12312030")
    person.click("Gift wrap")
    person.drag(centre(page.get_by_label("Volume"), 0.2), centre(page.get_by_label("Volume"), 0.65))


def book_in_ui5(person):
    page = person.page
    person.click(page.locator("#country"))
    person.click(page.locator("ui5-option", has_text="Belgium"))
    person.click(page.locator("#extras ui5-icon.inputIcon").last)
    person.click(page.locator("ui5-mcb-item[text=Insurance] ui5-checkbox"))
    person.click(page.locator("ui5-mcb-item[text=Express] ui5-checkbox"))
    page.mouse.click(1000, 500)
    person.pause()
    person.type("Yor", into=page.locator("#city input"))
    person.click(page.locator("ui5-cb-item[text=York]"))
    person.type("2030-12-31", into=page.locator("#date input"))
    person.click(page.locator("#wrap"))
    person.drag(centre(page.locator("#volume [role=slider]")), centre(page.locator("#volume"), 0.64))


def edit_customers(person):
    page = person.page
    person.click("Customers")

    def in_row(name, label):
        row = page.locator("tr, [role=row]").filter(has=page.get_by_text(name, exact=True))
        return row.get_by_text(label, exact=True)

    person.click(in_row("Acme Ltd UK", "Edit"))
    person.pause()
    person.click(page.locator("input:not([type=checkbox])").locator("visible=true").last, click_count=3)
    person.type("Acme North")
    person.click(page.get_by_role("switch").locator("visible=true").last)
    person.click("Save")
    person.pause()
    person.check(in_row("Acme North", "Active"))
    person.click(in_row("Acme Ltd", "More"))
    person.click("Delete", force=True)
    person.use_bar("Add check")
    person.use_bar('Assert Absence row="Acme Ltd"')


@pytest.mark.parametrize("library", ["mui", "antd", "bootstrap", "ui5"])
def test_a_booking_and_an_edit(playwright, project, site, tmp_path, library):
    project.configure(wait=5)
    with Person(playwright, project, site.show(page_of(library, site, tmp_path)), "--test", "Edit") as person:
        globals()[f"book_in_{library}"](person)
        person.press("button", "Book")
        person.check("Booking saved")
        person.new_module("Book")
        edit_customers(person)
        print(person.save().printed)
    done_by_person = [event for event in site.events if event.startswith(SAID_BY_APP)]
    booking = "booked Belgium, Insurance, York, 2030-12-31, true, 65"
    assert done_by_person == [booking, "saved 2, Acme North, Active", "deleted 3"]

    site.events.clear()
    project.execute("--no-heal")
    assert [event for event in site.events if event.startswith(SAID_BY_APP)] == done_by_person
    modules = saved_modules(project)
    assert modules["Book"][1] == "Select Dropdown Option | Country | Belgium"
    assert modules["Book"][-4] == "Set Checkbox | Gift wrap | on"
    assert re.fullmatch(r"Enter Number \| Volume.* \| 65", modules["Book"][-3])
    assert "Press Element | row=Acme Ltd UK >> Edit" in modules["Edit"]
    assert "Assert Text | row=Acme North >> column=Status | Active" in modules["Edit"]
    assert [locator for locator in locators_in(modules) if not is_in_plain_words(locator)] == []


def test_a_click_on_plain_text_in_a_react_app_is_no_step(playwright, project, site, tmp_path):
    with Person(playwright, project, site.show(page_of("mui", site, tmp_path)), "--test", "Look") as person:
        person.click("Volume")
        person.click("Gift wrap")
        person.save()
    assert saved_modules(project)["Look"][1:] == ["Set Checkbox | Gift wrap | on"]


def test_editors_get_one_step_each(playwright, project, site, tmp_path):
    project.configure(wait=5)
    with Person(playwright, project, site.show(page_of("editors", site, tmp_path)), "--test", "Write") as person:
        for editor, text in (("#script", "if a:\nb(1"), ("#query", "select 2"), (".ql-editor", "One\nand two")):
            person.click(person.page.locator(editor))
            person.key("Control+a")
            person.type(text)
            if editor == "#query":
                person.key("Shift+Enter")
        person.click("Save")
        print(person.save().printed)
    typed = [event for event in site.events if event.startswith(("ran", "saved"))]
    assert typed[0] == "ran select 2"
    assert json.loads(typed[1].removeprefix("saved "))[1:] == ["select 2", "One\nand two"]
    site.events.clear()
    project.execute("--no-heal")
    assert [event for event in site.events if event.startswith(("ran", "saved"))] == typed
    assert [step.split(" | ")[1] for step in saved_modules(project)["Write"][1:]] == [
        "Script",
        "Query",
        "Shift+Enter",
        "Description",
        "Save",
    ]
