"""A command decides on exactly what a report showed, also in a checkout that has no memory of the run."""

import html
import json
import re
import shlex
import shutil

import pytest
from rig.authoring import ByObjective
from rig.model import press
from rig.project import Project

BROWSE = 'browse,"role=button[name=""Browse""]"'


def commands(folder, start):
    """The report's commands that begin like this, as arguments."""
    written = re.findall(r"<code>optics ([^<]*)</code>", (folder / "report.html").read_text(encoding="utf-8"))
    return [shlex.split(html.unescape(each)) for each in dict.fromkeys(written) if each.startswith(start)]


def ids(project, element, *options):
    """In the order of the pages' addresses."""
    heals = sorted(project.optics("heals", "list", "--json", *options).json, key=lambda heal: heal["page"])
    return [heal["id"] for heal in heals if heal["element"] == element]


def text(project, name):
    return project.files()[name].decode()


def edit(path, old, new):
    before = path.read_bytes()
    assert old.encode() in before
    path.write_bytes(before.replace(old.encode(), new.encode()))


def test_the_report_the_console_and_the_summary_name_the_same_ids(original, ran):
    listed = ran.optics("heals", "list", "--json").json
    in_use = {heal["id"] for heal in listed if heal["confirmed"]}
    applies = commands(ran.output, "heals apply")
    assert {name for command in applies for name in command[2:]} == {heal["id"] for heal in listed}
    apply_all = max(applies, key=len)
    assert (set(apply_all[2:]), len(in_use)) == (in_use, 7)
    assert f"optics {shlex.join(apply_all)}\n" in original.printed
    [approve] = commands(ran.output, "versions approve")
    assert approve[:5] == ["versions", "approve", "Gift", "2", "--id"]
    assert shlex.join(approve) in original.printed
    summary = (original.folder / "summary.md").read_text()
    assert all(each in summary for each in [*in_use, shlex.join(approve), "--from FOLDER"])


def test_apply_all_writes_only_what_its_report_showed_and_a_failed_test_drops_no_confirmed_heal(ran):
    printed = ran.execute("--include", "Shop", "--var", "ok=n", exits=1).stdout
    assert "not kept" not in printed + (ran.output / "report.html").read_text(encoding="utf-8")
    apply_all = max(commands(ran.output, "heals apply"), key=len)
    before = ran.files()
    assert ran.optics(*apply_all).stdout.count("added") == 2
    assert [name for name, data in ran.files().items() if data != before[name]] == ["elements.csv"]
    assert text(ran, "elements.csv").count("role=") == 2

    after = ran.files() | ran.files(".optics/memory")
    assert ran.optics(*apply_all).stdout.count("is already applied") == 2
    assert "is already applied" in ran.optics("heals", "reject", apply_all[2], exits=2).stderr
    assert ran.files() | ran.files(".optics/memory") == after


def test_a_new_heal_of_a_failed_test_is_not_kept_here_or_elsewhere(checkout):
    assert "is not kept" in checkout.execute("--include", "Shop", "--var", "ok=n", exits=1).stdout
    assert "is not kept" in (checkout.output / "report.html").read_text(encoding="utf-8")
    assert commands(checkout.output, "heals") == []
    assert ids(checkout, "browse", "--from", checkout.output) == []


def test_a_heal_of_a_re_authored_test_is_not_said_to_have_failed_it(project, site, model):
    page = "<h1>Gifts</h1><button {}=browse>Browse</button>{}<p>Wrapped</p>"
    address = site.show(page.format("id", "<button>Gift wrap</button>"))
    steps = ["Press Element | css=#browse", "Press Element | Gift wrap", "Assert Presence | Wrapped"]
    project.use_model(model)
    project.write_tests({"Gift": [f"Launch App | {address}", *steps]})
    project.execute()
    site.show(page.format("data-x", "<a href=#extras>Extras</a>"))
    ByObjective(model, {"Gift": [press("Extras")]})
    printed = project.execute("--strategy", "adaptive_heal").stdout
    for said in (printed, (project.output / "report.html").read_text(encoding="utf-8")):
        assert re.search("is not kept.* was re-authored", said)
        assert "why the test failed" not in said


def test_an_id_whose_heal_has_changed_is_refused_with_all_the_others(original, ran):
    [old], [other] = ids(ran, "browse"), ids(ran, "help")
    page = original.site.pages["/shop"]
    original.site.pages["/shop"] = page.replace("data-x=browse>Browse", "data-testid=look>Browse now")
    ran.execute("--include", "Shop")
    [new], before = ids(ran, "browse"), ran.files()
    for verb in ("apply", "reject"):
        refusal = ran.optics("heals", verb, other, old, exits=2).stderr
        assert f"has changed since {old} was shown. It is now data-testid=look on /shop (id {new})" in refusal
    assert (ran.files(), ids(ran, "help")) == (before, [other])
    ran.optics("heals", "reject", new)
    assert "is already rejected" in ran.optics("heals", "reject", new).stdout
    assert "is already rejected" in ran.optics("heals", "apply", new, exits=2).stderr


def test_the_id_of_a_stopped_heal_lets_no_other_request_through(original, ran):
    [old] = ids(ran, "archive")
    original.site.pages["/order"] = original.site.pages["/order"].replace("/store", "/shred")
    ran.execute("--include", "Order", exits=1)
    assert "stopped from sending POST /orders/*/shred" in ran.optics("heals", "apply", old, exits=2).stderr


@pytest.mark.parametrize("where", ["ran", "checkout"])
def test_heals_of_one_element_are_applied_one_by_one_each_to_its_own_step(request, original, where):
    project = request.getfixturevalue(where)
    options = ["--from", original.output] if where == "checkout" else []
    for name in [*ids(project, "main", *options), *ids(project, "css=#main", *options)]:
        assert "already" not in project.optics("heals", "apply", name, *options).stdout
        assert "already applied" in project.optics("heals", "apply", name, *options).stdout
    project.execute("--no-heal", "--include", "Named", "--include", "Written")
    presses = [event.removeprefix("pressed ") for event in original.site.events if event.startswith("pressed")]
    assert presses == ["Add user", "Save", "Add user", "Save", "Print"]


def test_applying_one_heal_of_an_element_leaves_its_other_in_use(ran):
    first, second = ids(ran, "main")
    ran.optics("heals", "apply", first)
    ran.execute("--include", "Named")
    assert [(heal["id"], heal["replayed"]) for heal in ran.heals] == [(second, True)]


def test_the_commands_of_a_report_work_in_a_checkout_with_from(checkout, downloaded):
    apply_all = max(commands(downloaded, "heals apply"), key=len)
    [approve] = commands(downloaded, "versions approve")
    for command in (apply_all, approve):
        assert "--from FOLDER" in checkout.optics(*command, exits=2).stderr
    others = [*ids(checkout, "total", "--from", downloaded), *ids(checkout, "archive", "--from", downloaded)]
    for command in ([*apply_all, *others], approve):
        assert "already" not in checkout.optics(*command, "--from", downloaded).stdout
        before = checkout.files()
        # Only the files tell a colleague that it is done.
        shutil.rmtree(checkout.folder / ".optics/local")
        assert "is already" in checkout.optics(*command, "--from", downloaded).stdout
        assert checkout.files() == before
    assert checkout.optics("heals", "list", "--json", "--from", downloaded).json == []
    checkout.execute("--no-heal", "--exclude", "Card")


def test_a_rejection_from_elsewhere_holds_in_the_next_run(checkout, downloaded):
    reject = ["heals", "reject", *ids(checkout, "browse", "--from", downloaded), "--from", downloaded]
    checkout.optics(*reject)
    assert "is already rejected" in checkout.optics(*reject).stdout
    assert "was rejected" in checkout.execute("--include", "Shop", exits=1).stdout
    [decline] = commands(downloaded, "versions decline")
    assert "Declined version 2" in checkout.optics(*decline, "--from", downloaded).stdout
    [approve] = commands(downloaded, "versions approve")
    assert "is declined" in checkout.optics(*approve, "--from", downloaded, exits=2).stderr


def test_a_checkout_that_has_moved_on_is_left_alone(checkout, downloaded):
    named, written = (ids(checkout, element, "--from", downloaded)[0] for element in ("browse", "css=#main"))
    edit(checkout.folder / "elements.csv", "browse,css=#browse", "browse,css=#mine\r\nbrowse,css=#browse")
    edit(checkout.folder / "modules.csv", "Written,Enter Text", "Written,Press Element,css=#main\r\nWritten,Enter Text")
    edit(checkout.folder / "modules.csv", "Gift wrap", "Wrap it")
    before = checkout.files()
    for command in (["heals", "apply", named], ["heals", "apply", written], *commands(downloaded, "versions approve")):
        assert "have been edited since" in checkout.optics(*command, "--from", downloaded, exits=2).stderr
    assert checkout.files() == before


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [(r"\"Browse\"", r"\"****\"", "holds a secret"), (r"\"Browse\"", r"\"Delete\"", "masked or edited")],
)
def test_results_that_are_masked_or_edited_write_nothing(checkout, downloaded, old, new, why):
    [name], before = ids(checkout, "browse", "--from", downloaded), checkout.files()
    edit(downloaded / "results.json", old, new)
    edit(downloaded / "results.json", '"Extras"', '"****"')
    assert why in checkout.optics("heals", "apply", name, "--from", downloaded, exits=2).stderr
    assert "masked or edited" in checkout.optics("versions", "approve", "Gift", "--from", downloaded, exits=2).stderr
    assert checkout.files() == before
    assert "Not applied" in checkout.optics("heals", "apply", "--all", "--from", downloaded).stdout
    assert not re.search(r"\*\*\*\*|Delete", text(checkout, "elements.csv"))


def test_from_takes_shards_and_their_merge_and_says_what_else_is_wrong(checkout, tmp_path):
    runner = Project(shutil.copytree(checkout.folder, tmp_path / "runner"))
    for shard in "12":
        chosen = ["--include", "Shop", "--include", "Named"]
        runner.execute(*chosen, "--shard", f"{shard}/2", "--output", tmp_path / "shards" / shard)
    runner.optics("report", "merge", tmp_path / "shards", "--output", tmp_path / "merged")
    for element, folder in (("browse", "shards"), ("main", "shards"), ("help", "merged")):
        chosen = ids(checkout, element, "--from", tmp_path / folder)
        assert "added" in checkout.optics("heals", "apply", *chosen, "--from", tmp_path / folder).stdout
    assert BROWSE in text(checkout, "elements.csv")
    assert "there is no results.json" in checkout.optics("heals", "list", "--from", "nowhere", exits=2).stderr
    (tmp_path / "merged/results.json").write_text(json.dumps({"tests": 3}))
    assert "is damaged" in checkout.optics("heals", "list", "--from", tmp_path / "merged", exits=2).stderr


def test_a_command_for_one_draft_refuses_another_with_the_same_number(original, ran, checkout, model):
    checkout.use_model(model)
    original.site.show("<h1>Gifts</h1><a href=#more>More</a><p>Wrapped</p>", "/gift")
    ByObjective(model, {"Gift": [press("More")]})
    checkout.execute("--include", "Gift", "--strategy", "adaptive_heal")
    before = checkout.files()
    for command in commands(ran.output, "versions"):
        assert "The draft that waits is version 2" in checkout.optics(*command, exits=2).stderr
    assert "has no version 3" in checkout.optics("versions", "approve", "Gift", "3", exits=2).stderr
    assert checkout.files() == before

    [approve] = commands(checkout.output, "versions approve")
    checkout.optics(*approve)
    assert "is already approved" in checkout.optics(*approve).stdout
    assert "not the current one" in checkout.optics("versions", "revert", "Gift", "--id", "0" * 10, exits=2).stderr
    revert = ["versions", "revert", "Gift", *approve[-2:]]
    checkout.optics(*revert)
    assert "is already reverted" in checkout.optics(*revert).stdout
    assert checkout.files() == before


def test_a_step_that_keeps_an_applied_locator_is_named_and_still_heals(project, site):
    page = "<h1>Tools</h1><button {}=print>Print</button>"
    steps = [f"Launch App | {site.show(page.format('id'))}", "Press Element | css=#print"]
    project.write_tests({"First": steps, "Second": steps})
    project.execute()
    site.show(page.format("data-x"))
    project.execute("--include", "First")
    [heal] = project.heals
    printed = project.optics("heals", "apply", heal["id"]).stdout
    assert "Other steps still have 'css=#print', and were not changed: modules.csv:5" in printed
    assert "already applied" in project.optics("heals", "apply", heal["id"]).stdout

    project.execute()
    assert [test["healed"] for test in project.results["tests"]] == [False, True]
    assert "Other steps" not in project.optics("heals", "apply", heal["id"]).stdout
    assert "css=#print" not in text(project, "modules.csv")
    assert [name for name in project.files(".optics/memory") if "css-print" in name] == []
