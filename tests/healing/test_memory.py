"""The store in `.optics/`, and reviewing what it holds."""

import json
import shutil
import time

import pytest
from rig.project import Project
from rig.site import Site

OLD = "<label>Email <input id=mail name=mail></label><button id=go>Sign in</button><a id=help href=#help>Help</a>"
NEW = "<div><label>Email <input name=mail></label></div><button data-testid=enter>Log in</button><a href=#help>Help</a>"
ELEMENTS = "\ufeffElement_Name;Element_ID;Note\r\nmail;css=#mail;première\r\n\r\ngo;css=#go;\r\n"
EVENTS = ["mail=ana@shop.test", "pressed Log in", "pressed Help"]
# A time zone in which it is about noon, so that midnight cannot come between a heal and its listing.
AT_NOON = {"TZ": f"MID{time.gmtime().tm_hour - 12:+d}"}


@pytest.fixture(scope="module")
def site(slow):
    site = Site()
    yield site
    site.stop()


@pytest.fixture(scope="module")
def stages(tmp_path_factory, site):
    """Copies of one project: after a run on the old page, and after a run that healed on the new one."""
    folder = tmp_path_factory.mktemp("stages")
    project = Project(folder / "remembered")
    steps = ["Enter Text | ${mail} | ana@shop.test", "Press Element | ${go}", "Press Element | css=#help"]
    project.write_tests({"T": [f"Launch App | {site.show(OLD)}", *steps, "Assert Equality | ${ok} | yes"]})
    project.write("elements.csv", ELEMENTS)
    project.write("more.yaml", "Elements:\n  ok: yes\n")
    project.execute()
    site.show(NEW)
    healed = Project(shutil.copytree(project.folder, folder / "healed"))
    healed.env |= AT_NOON
    healed.execute()
    return folder


@pytest.fixture
def remembered(stages, site, tmp_path):
    site.show(NEW)
    return Project(shutil.copytree(stages / "remembered", tmp_path / "project"))


@pytest.fixture
def healed(stages, site, tmp_path):
    site.show(NEW)
    return Project(shutil.copytree(stages / "healed", tmp_path / "project"))


def listed(project):
    return {heal["element"]: heal["to"] for heal in project.optics("heals", "list", "--json").json}


def test_an_unchanged_app_changes_nothing(remembered, site):
    before = remembered.files(".optics/memory")
    site.show(OLD)
    remembered.execute()
    assert remembered.files(".optics/memory") == before
    assert [json.loads(data)["format"] for data in before.values()] == [2, 2, 2]
    assert b"ana@" not in b"".join(before.values())


def test_a_heal_is_shown_before_and_after(healed):
    assert all((healed.output / heal[picture]).is_file() for heal in healed.heals for picture in ("before", "after"))


@pytest.mark.parametrize("pictures_are_kept", [True, False])
def test_a_replayed_heal_has_its_pictures(healed, pictures_are_kept):
    if not pictures_are_kept:
        shutil.rmtree(healed.folder / ".optics/local/portraits/healed")
    healed.execute()
    pictures = [(healed.output / heal[when]).read_bytes() for heal in healed.heals for when in ("before", "after")]
    assert len({picture for picture in pictures if picture.startswith(b"\x89PNG")}) == 6


def test_a_confirmed_heal_is_replayed_without_the_timeout(healed, site):
    before = healed.files(".optics/memory")
    healed.configure(wait=3600)
    healed.execute()
    assert (site.events, [heal["replayed"] for heal in healed.heals]) == (EVENTS, [True] * 3)
    assert healed.files(".optics/memory") == before


def test_a_confirmed_heal_is_replayed_only_while_it_fits(healed, site):
    site.show(NEW.replace("Log in", "Close account"))
    healed.execute(exits=1)
    assert site.events == EVENTS[:1]


def test_a_heal_is_dropped_when_the_original_is_back(healed, site):
    site.show(OLD)
    healed.execute()
    assert (healed.heals, listed(healed)) == ([], {})


def test_a_heal_in_a_failed_test_is_not_kept(remembered, site):
    remembered.execute("--var", "ok=no", exits=1)
    assert (site.events, listed(remembered)) == (EVENTS, {})


@pytest.mark.parametrize(
    ("settings", "flags"), [({"auto_heal": False}, []), ({"never_heal": ["MAIL"]}, []), ({}, ["--no-heal"])]
)
def test_healing_can_be_turned_off(healed, site, settings, flags):
    healed.configure(**settings)
    healed.execute(*flags, exits=1)
    assert site.events == []


def test_editing_a_locator_drops_its_memory(healed, site):
    healed.write("elements.csv", ELEMENTS.replace("#go", "#other"))
    assert "go" not in listed(healed)
    healed.execute(exits=1)
    assert site.events == EVENTS[:1]


def test_apply_changes_only_what_it_must(healed, site):
    assert listed(healed) == {
        "mail": 'role=textbox[name="Email"]',
        "go": "data-testid=enter",
        "css=#help": 'role=link[name="Help"]',
    }
    healed.env |= AT_NOON
    assert "since today, by memory" in healed.optics("heals", "list").printed
    modules = healed.files()["modules.csv"]
    assert "Did you mean 'mail'?" in healed.optics("heals", "apply", "mial", exits=2).printed
    healed.optics("heals", "apply", "go", "css=#help")

    assert healed.files()["elements.csv"].decode() == ELEMENTS.replace("go;css", "go;data-testid=enter;\r\ngo;css")
    assert healed.files()["modules.csv"] == modules.replace(b"css=#help", b'"role=link[name=""Help""]"')
    healed.optics("heals", "apply", "--all")
    healed.execute("--no-heal")
    assert (site.events, listed(healed)) == (EVENTS, {})


def test_reject_is_for_good(healed, site):
    healed.optics("heals", "reject", "go")
    assert "was rejected" in healed.execute(exits=1).printed
    assert site.events == EVENTS[:1]


def test_a_damaged_or_newer_file_is_a_warning_and_is_kept(remembered, site):
    damaged, newer = (next((remembered.folder / ".optics/memory").glob(f"{name}-*")) for name in ("go", "mail"))
    damaged.write_text("<<<<<<< HEAD")
    newer.write_text('{"format": 99}')
    site.show(OLD)
    remembered.execute()
    assert len(remembered.results["warnings"]) == 2
    assert damaged.with_suffix(".json.damaged").read_text() == "<<<<<<< HEAD"
    assert (json.loads(damaged.read_text())["format"], newer.read_text()) == (2, '{"format": 99}')


def test_a_store_that_cannot_be_written_is_a_warning(remembered, site):
    shutil.rmtree(remembered.folder / ".optics")
    remembered.write(".optics", "A file is in the way, which stops root too.")
    site.show(OLD)
    assert "was not saved" in remembered.execute().printed


def test_one_name_on_several_pages(project, site):
    pages = {
        "/list": "<a id=main href=#add>Add user</a><button>Save</button>",
        "/form": "<button id=main>Save</button>",
    }
    project.write_tests(
        {path: [f"Launch App | {site.show(page, path)}", "Press Element | ${main}"] for path, page in pages.items()},
        main="css=#main",
    )
    project.execute()
    for path, page in pages.items():
        site.show(page.replace("id=main", ""), path)
    project.execute()
    assert site.events == ["pressed Add user", "pressed Save"]
