"""Optics on a real app, whose database says what happened."""

import shutil

import pytest
from rig.django_site import EXAMPLE, PASSWORD, USERNAME, DjangoSite
from rig.model import press

pytestmark = pytest.mark.slow

ADD_A_USER = [
    "Launch App | ${site}/admin/",
    f"Enter Text | Username | {USERNAME}",
    "Enter Text | Password | ${password}",
    "Press Element | Log in",
    "Press Element | Users",
    "Press Element | Add user",
    "Enter Text | Username | ana",
    "Enter Text | Password | ${password}",
    "Enter Text | Password confirmation | ${password}",
    "Press Element | Save",
    "Press Element | Users",
    "Enter Text | id=searchbar | ana<enter>",
    "Assert Text | css=.paginator | 1 user",
    "Assert Text | css=#result_list tbody th | ana",
]


def test_the_example_suite_passes(project):
    shutil.copytree(EXAMPLE, project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".optics"))
    assert "13 tests: no mistakes." in project.optics("dry_run").stdout
    with DjangoSite() as site:
        project.execute("--var", f"site={site.url}")
        changes = site.rows("select object_repr, action_flag from django_admin_log")
    assert (project.heals, project.results["warnings"]) == ([], [])
    added, changed, deleted = 1, 2, 3
    assert {("Jane Austen", added), ("Drum-Taps", added), ("Walden", changed), ("Walden", deleted)} <= set(changes)


@pytest.mark.parametrize(
    ("label", "self_heal", "users", "heals"),
    [("Log in", False, ["admin", "ana"], 0), ("Enter", False, ["admin"], 0), ("Enter", True, ["admin", "ana"], 1)],
    ids=["as written", "relabelled", "relabelled, with self-heal"],
)
def test_adding_a_user(project, model, label, self_heal, users, heals):
    model.replies.append(press(label))
    project.use_model(model, wait=3, ai_self_heal=self_heal)
    with DjangoSite(sign_in_label=label) as site:
        project.write_tests({"Add a user": ADD_A_USER}, site=site.url, password=PASSWORD)
        printed = project.execute(exits=0 if "ana" in users else 1).printed
        assert [name for (name,) in site.rows("select username from auth_user order by 1")] == users
    assert [(heal["by"], heal["from"], heal["to"]) for heal in project.heals] == [("model", "Log in", label)] * heals
    assert ("1 healed" in printed) == bool(heals)
    assert ("E0201" in printed) == ("ana" not in users)
    assert len(model.prompts) == heals
    assert PASSWORD not in printed + "".join(model.prompts)
