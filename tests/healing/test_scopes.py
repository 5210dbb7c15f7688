"""A scoped locator heals inside its scope, and heals are written with scopes in place of paths."""

import pytest
from rig.model import press
from rig.scenes import Scene


def table(*names, action="Edit", header="Status", lacking=""):
    def button(name):
        return "" if name == lacking else f"<button class=edit data-tell='{name}'>{action}</button>"

    rows = "".join(f"<tr><td>{name}<td>Due {len(name)}<td>{button(name)}" for name in names)
    return f"<table><tr><th>Customer<th>{header}<th>{rows}</table>"


def addresses(title, caption):
    field = "<fieldset><legend>{} address</legend><label>{} <input name={}></label></fieldset>".format
    return field("Billing", caption, "billing") + field(title, caption, "delivery")


BOTH = ("Acme Ltd", "Acme Ltd UK", "Bolt")
SCENES = {
    "A renamed button in the row": Scene(
        table(*reversed(BOTH), action="Modify"),
        ["Press Element | row=Acme Ltd >> Edit"],
        ["pressed Acme Ltd"],
        before=table(*BOTH),
        heals=["memory"],
    ),
    "A renamed section": Scene(
        addresses("Shipping", "City"),
        ["Enter Text | in=Delivery address >> City | Oslo"],
        ["delivery=Oslo"],
        before=addresses("Delivery", "City"),
        heals=["memory"],
    ),
    "A row that has gone, beside one with a longer name": Scene(
        table("Acme Ltd UK", "Bolt"), ["Press Element | row=Acme Ltd >> role=button"], [], "E0201", before=table(*BOTH)
    ),
    "A row that another with a longer name has replaced": Scene(
        table("Globex Holdings", "Bolt"),
        ["Press Element | row=Globex >> Edit"],
        [],
        "its own row has gone",
        before=table("Globex", "Bolt"),
    ),
    "A row that has lost its button": Scene(
        table(*BOTH, lacking="Bolt"), ["Press Element | row=Bolt >> Edit"], [], "E0201", before=table(*BOTH)
    ),
    "A row that now fits twice": Scene(
        table("Crane", "Crane"),
        ["Press Element | row=Crane >> Edit"],
        [],
        "is ambiguous",
        before=table("Crane", "Bolt"),
    ),
    "A renamed column": Scene(
        table(*BOTH, header="State"),
        ["Assert Text | row=Bolt >> column=Status | Due 4 | 0.3"],
        fails="no column is headed 'Status' (Did you mean 'State'?)",
        before=table(*BOTH),
    ),
    "A path to a row's button": Scene(
        f"<div>{table(*BOTH)}</div>",
        ["Press Element | /html/body/table/tbody/tr[4]//button"],
        ["pressed Bolt"],
        before=table(*BOTH),
    ),
    "A path to the button of the only row": Scene(
        f"<div>{table('Dune')}</div>",
        ["Press Element | /html/body/table/tbody/tr[2]//button"],
        ["pressed Dune"],
        before=table("Dune"),
    ),
    "A path to a section's field": Scene(
        f"<div>{addresses('Delivery', 'Town')}</div>".replace("<input name=", "<input class="),
        ["Enter Text | /html/body/fieldset[2]//input | Oslo"],
        before=addresses("Delivery", "Town"),
    ),
}
HEALED_TO = {
    "A renamed button in the row": "row=Acme Ltd >> Modify",
    "A path to a row's button": "row=Bolt >> Edit",
    "A path to the button of the only row": "row=Dune >> Edit",
    "A path to a section's field": "in=Delivery address >> Town",
}


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.5, screenshots="off")
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scoped_heal(played, name):
    played[name].verify()
    if name in HEALED_TO:
        assert played[name].result["steps"][-1]["heal"]["to"] == HEALED_TO[name]


def test_a_model_may_not_leave_the_row(project, site, model):
    model.replies = [press("row=Bolt >> Open"), press("row=Acme Ltd >> Open")]
    project.use_model(model, ai_self_heal=True)
    page = site.show(table(*BOTH, action="Open"))
    project.write_tests({"Edit": [f"Launch App | {page}", "Press Element | row=Acme Ltd >> Edit"]})
    project.execute()
    assert "is outside 'row=Acme Ltd'" in model.prompts[1]
    assert (site.events, project.heals[0]["to"]) == (["pressed Acme Ltd"], "row=Acme Ltd >> Open")
