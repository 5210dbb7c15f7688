"""Ways in which a decision could come to write more than was shown."""

import shutil

from rig.model import press
from rig.orders import button, old_button
from rig.project import Project

from optics.heal.store import MemoryStore


def test_a_step_whose_index_was_edited_is_another_step(project, site, tmp_path):
    page = "<h1>Tools</h1><button {0}=a>Print</button><button {0}=a>Share</button>"
    project.write_tests({"T": [f"Launch App | {site.show(page.format('class'))}", "Press Element | css=.a | index=1"]})
    project.execute()
    site.show(page.format("data-x"))
    project.execute()
    [heal] = project.heals
    modules = project.files()["modules.csv"]
    project.write("modules.csv", modules.replace(b"index=1", b"index=0"))
    for options in ([], ["--from", project.output]):
        assert "edited since" in project.optics("heals", "apply", heal["id"], *options, exits=2).stderr
    project.write("modules.csv", modules)
    assert "Share" in project.optics("heals", "apply", heal["id"], "--from", project.output).stdout


def test_steps_on_the_way_are_written_once_and_only_those_that_were_shown(project, site, model, tmp_path):
    page = "<button onclick='go.hidden=false'>{}</button><button id=go hidden>Log in</button>"
    project.use_model(model, ai_self_heal=True)
    project.write_tests(
        {"T": [f"Launch App | {site.show(page.format('Menu'))}", "Press Element | ${it}"]}, it="Sign in"
    )
    checkout = Project(shutil.copytree(project.folder, tmp_path / "checkout"))
    model.replies = [press("Menu", completed=False), press("Log in"), press("More", completed=False), press("Log in")]
    project.execute()
    [first], downloaded = project.heals, shutil.copytree(project.output, tmp_path / "downloaded")
    site.show(page.format("More"))
    project.execute()
    assert "It is now press_element More, then" in project.optics("heals", "apply", first["id"], exits=2).stderr

    for said in ("put Press Element Menu before it", "already applied"):
        assert said in checkout.optics("heals", "apply", first["id"], "--from", downloaded).stdout
    assert checkout.files()["modules.csv"].count(b"Menu") == 1


def test_no_other_heal_or_older_id_lets_a_stopped_request_through(project, site, tmp_path):
    pages = {name: [f"Launch App | {site.show(old_button(), f'/{name}')}", "Press Element | ${it}"] for name in "ab"}
    project.write_tests(pages, it="css=#it")
    project.execute()
    for name in "ab":
        site.show(old_button().replace("id=it", ""), f"/{name}")
    project.execute()
    on_a, on_b = project.heals
    downloaded = shutil.copytree(project.output, tmp_path / "downloaded")
    [record] = MemoryStore(project.folder, print).records()
    short_id = record.heals[1].short_id_for(record.subject)
    copy = Project(shutil.copytree(project.folder, tmp_path / "copy"))
    assert "added" in copy.optics("heals", "apply", short_id).stdout

    site.show(button("Archive", "send('DELETE', '/orders/7')"), "/b")
    project.execute(exits=1)
    before = project.files()
    for arguments in ([on_a["id"]], ["--all"], [on_b["id"], "--from", downloaded]):
        assert "tried to send DELETE" in project.optics("heals", "apply", *arguments, exits=2).stderr
    for name in (on_b["id"], short_id):
        project.optics("heals", "apply", name, exits=2)
    assert project.files() == before


def test_a_locator_that_a_later_step_shows_to_be_secret_is_not_written(project, site):
    page = "<input type=password><button {0}=a>Next</button><button {0}=b>Tulipwood</button>"
    steps = ["Press Element | ${a}", "Press Element | ${b}", "Enter Text | css=input | ${word}"]
    project.write_tests({"T": [f"Launch App | {site.show(page.format('id'))}", *steps]}, a="css=#a", b="css=#b")
    project.execute("--var", "word=another-one")
    site.show(page.format("data-x"))
    printed = project.execute("--var", "word=Tulipwood").stdout
    plain, masked = project.heals
    assert f"optics heals apply {plain['id']}\n" in printed
    for arguments in (["b"], [masked["id"]], [masked["id"], "--from", project.output]):
        project.optics("heals", "apply", *arguments, exits=2)
    assert "Not applied: the heal of 'b' holds a secret" in project.optics("heals", "apply", "--all").stdout
    assert b"****" not in project.files()["elements.csv"]
