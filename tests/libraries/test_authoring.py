"""What a model is shown of an Ant Design page, and what comes of its answers."""

import re

from rig.authoring import ByObjective, row
from rig.libraries import page_of
from rig.model import act, press

OBJECTIVE = "Choose Chile, select Acme Ltd UK and edit it"


def in_row(prompt, name):
    return re.search(rf'^(e\d+) \S+ "{name}".* in row "Acme Ltd UK', prompt, re.MULTILINE)[1]


def test_a_model_sees_what_a_person_does_and_writes_plain_words(project, site, model, tmp_path):
    project.use_model(model, wait=5)
    page = site.show(page_of("antd", site, tmp_path))
    project.write_suite({"Edit": ["Open", ("Edit it", OBJECTIVE)]}, {"Open": [f"Launch App | {page}"]})
    answers = [
        lambda prompt: act("select_dropdown_option", "label=Country", "Chile", completed=False),
        lambda prompt: press(row(prompt, "Customers"), False),
        lambda prompt: act("assert_text", row(prompt, "361.80"), "361.80", completed=False),
        act("assert_presence", "id=_r_1_", completed=False),
        lambda prompt: act("set_checkbox", in_row(prompt, "Select row"), "on", completed=False),
        lambda prompt: act("assert_text", in_row(prompt, "Paused"), "Paused", completed=False),
        lambda prompt: press(in_row(prompt, "Edit"), False),
        act("assert_text", "Name", "Acme Ltd UK"),
    ]
    script = ByObjective(model, {OBJECTIVE: answers})
    printed = project.optics("author", "--include", "Edit").printed
    first, chosen, customers, *_, dialog = script.prompts[OBJECTIVE]

    assert "row=Acme Ltd >> column=Status" in first
    assert re.search(r'combobox "Country" .*value="Chile"', chosen)
    assert "Canada" not in chosen
    assert 'text "361.80" beside "Balance"' in customers
    assert "checkbox 'Select row' in row \"Acme Ltd UK" in dialog
    assert "'id=_r_1_' will not last" in dialog
    listing = dialog.partition("The screen, titled")[2]
    assert 'switch "Active"' in listing
    assert "Bolt Inc" not in listing
    for cell in (
        "near=Balance",
        "row=Acme Ltd UK >> Select row",
        "row=Acme Ltd UK >> column=Status",
        "row=Acme Ltd UK >> Edit",
    ):
        assert cell in printed
