"""A check whose locator broke gets a proposal and never a pass, and `optics repair` finds them all in one run."""

import pytest
from rig.orders import ARCHIVE, PRESS, button, new_button, old_button
from rig.scenes import Scene

SUMS = "<h1>Basket</h1><dl><dt>Subtotal</dt><dd>{}</dd>{}</dl>"
TOTAL = "<dt>Total</dt><dd {}>{}</dd>"
OLD_SUMS = SUMS.format("$42", TOTAL.format("id=sum", "$46"))
CHECK_SUM = ["Assert Text | css=#sum | $46 | 1"]
TOAST = """<h1>Profile</h1><button onclick="setTimeout(() => toast.remove(), 2500); toast.hidden = false">Save</button>
<div hidden id=toast><b class=%s>Your profile is saved</b></div>"""
ROWS = "<table><tr><th>Order<th>State<tr><td>{}<td>{}<tr><td>{}<td>{}</table>"
LEGEND = "<p>Invoice for Ana</p>%s<hr><div><i>Draft</i> <i>Sent</i> <i>Paid</i></div>"


def proposed(before, page, steps, says):
    return Scene(page, steps, fails=says, before=before, heals=[])


PROPOSED = {
    "a value": proposed(OLD_SUMS, SUMS.format("$42", TOTAL.format("", "$46")), CHECK_SUM, "which shows '$46'"),
    "a wrong value": proposed(OLD_SUMS, SUMS.format("$46", TOTAL.format("", "$64")), CHECK_SUM, "which shows '$64'"),
    "a button": proposed(
        old_button(), button("Archive", ""), ["Is Element | css=#it | enabled | 0"], 'role=button[name="Archive"]'
    ),
    "a message that goes again": proposed(
        TOAST % "old",
        TOAST % "fresh",
        ["Press Element | Save", "Assert Text | css=.old | Your profile is saved | 3"],
        "may now be css=b.fresh",
    ),
    "a path into another row": proposed(
        ROWS.format("Mugs", "Open", "Kettles", "Paid"),
        ROWS.format("Kettles", "Paid", "Mugs", "Open"),
        ["Assert Text | //tr[3]/td[2] | Paid | 0"],
        "may now be row=Kettles >> column=State",
    ),
    "a path into another row that has the expected value": proposed(
        ROWS.format("Mugs", "Open", "Kettles", "Paid"),
        ROWS.format("Kettles", "Void", "Mugs", "Paid"),
        ["Assert Text | //tr[3]/td[2] | Paid | 0"],
        "which shows 'Void'",
    ),
}
NOT_PROPOSED = {
    "a path into a row that traded its value too": proposed(
        ROWS.format("Mugs", "Open", "Kettles", "Paid"),
        ROWS.format("Kettles", "Open", "Mugs", "Paid"),
        ["Assert Text | //tr[3]/td[2] | Paid | 0"],
        "which is not the cell",
    ),
    "a path to the next of a queue": Scene(
        ROWS.format("Kettles", "Open", "Trays", "Open"),
        ["Assert Text | //tr[2]/td[2] | Open | 0"],
        before=ROWS.format("Mugs", "Open", "Kettles", "Open"),
    ),
    "a path to the newest row": Scene(
        ROWS.format("Trays", "Paid", "Mugs", "Sent"),
        ["Assert Text | //tr[2]/td[2] | Paid | 0"],
        before=ROWS.format("Mugs", "Paid", "Kettles", "Sent"),
    ),
    "a text that the page always had": proposed(
        LEGEND % "<p id=state>Paid</p>", LEGEND % "", ["Assert Text | css=#state | Paid | 0"], "E0201"
    ),
    "the same value under another caption": proposed(
        OLD_SUMS, SUMS.format("$46", ""), CHECK_SUM, "The expected text is on the screen"
    ),
    "a text that is missing": proposed("<h1>Saved</h1>", "<h1>Stored</h1>", ["Assert Presence | Saved | 0"], "E0201"),
    "a question": Scene(button("Archive", ""), ["Validate Screen | css=#it | 0"], before=old_button(), heals=[]),
}
SCENES = PROPOSED | NOT_PROPOSED


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()
    proposals = [proposal for step in played[name].result["steps"] for proposal in step["proposals"]]
    assert len(proposals) == (name in PROPOSED)


BASKET = """<h1>Basket</h1><dl><dt>Delivery</dt><dd {0}=fee>$4</dd><dt>Total</dt><dd {0}=sum>{1}</dd></dl>
<button {0}=next>Continue</button>"""


def test_one_repair_and_one_apply_carry_a_suite_over(project, site):
    steps = ["Assert Text | ${fee} | $4 | 600", "Assert Text | css=#sum | $46 | 1", "Press Element | ${next}"]
    launch = f"Launch App | {site.show(BASKET.format('id', '$46'))}"
    project.write_tests({"Pay": [launch, *steps]}, fee="css=#fee", next="css=#next")
    project.execute()

    site.show(BASKET.format("data-x", "$64"))
    assert "but got '$64'" in project.optics("repair", exits=1).stdout
    assert site.events == []

    site.show(BASKET.format("data-x", "$46"))
    printed = project.optics("repair", exits=1).stdout
    assert "2 checks held only on a proposed locator" in printed
    assert (project.tests["Pay"]["status"], site.events) == ("failed", ["pressed Continue"])
    assert "nothing was changed" in project.optics("heals", "apply", "--all").stdout
    project.optics(*printed.splitlines()[-1].split()[1:])
    project.execute("--no-heal")
    assert project.optics("heals", "list", "--json").json == []


def test_a_stopped_trial_is_put_to_use_only_by_its_id(project, site):
    project.write_tests({"Store": [f"Launch App | {site.show(old_button())}", "Press Element | ${it}"]}, it="css=#it")
    project.execute()
    site.show(new_button(ARCHIVE.replace("archive", "store")))
    project.optics("repair", exits=1)
    [listed] = project.optics("heals", "list", "--json").json
    assert (listed["confirmed"], listed["stopped"]) == (False, "POST /orders/*/store")
    assert f"heals apply {listed['id']}" in (project.output / "report.html").read_text()
    assert f"heals apply {listed['id']}" in project.optics("heals", "apply", "it", exits=2).stderr
    assert site.received == ["pressed Arşivle"]
    project.optics("heals", "apply", listed["id"])
    project.execute()
    assert site.received[-1] == "POST /orders/7/store"


def test_applying_a_proposal_lets_no_stopped_request_through_and_leaves_no_old_path(project, site):
    press = [f"Launch App | {site.show(old_button(), '/a')}", "Assert Presence | ${it} | 1", "Press Element | ${it}"]
    rows = site.show(ROWS.format("Mugs", "Open", "Kettles", "Paid"), "/b")
    check = [f"Launch App | {rows}", "Assert Text | ${state} | Paid | 0"]
    project.write_tests({"Press": press, "Check": check}, it="css=#it", state="//tr[3]/td[2]")
    project.execute()
    site.show(button("Archive", "send('DELETE', '/orders/7')"), "/a")
    site.show(ROWS.format("Kettles", "Paid", "Mugs", "Open"), "/b")
    printed = project.optics("repair", exits=1).stdout
    [state] = [heal for heal in project.optics("heals", "list", "--json").json if heal["element"] == "state"]
    assert f"optics heals apply {state['id']}\n" in printed
    assert "was stopped when it tried to send DELETE" in project.optics("heals", "apply", "it", exits=2).stderr
    assert "Removed //tr[3]/td[2]" in project.optics("heals", "apply", "state").stdout
    site.show(ROWS.format("Trays", "Open", "Mugs", "Paid"), "/b")
    project.execute("--include", "Check", exits=1)


NEW_KEY = """<h1>Keys</h1><div id=box>Your new key: <code id=key></code> <button id=copy>Copy</button></div>
<p id=after>Keep it safe</p><a id=view href=/keys></a><script>
const letters = () => Math.random().toString(36).slice(2).replace(/[0-9]/g, '');
key.textContent = 'sklive7' + letters() + Date.now(); view.textContent = 'View ' + letters()</script>"""


def test_a_check_stores_no_key_that_the_app_has_made_and_changes_no_file(project, site):
    checks = [f"Assert Presence | css=#{name} | 1" for name in ("box", "key", "copy", "after", "view")]
    project.write_tests({"Keys": [f"Launch App | {site.show(NEW_KEY)}", *checks]})
    project.execute()
    stored = project.files(".optics/memory")
    assert len(stored) == len(checks)
    assert not any(b"sklive" in data for data in stored.values())
    project.execute()
    assert project.files(".optics/memory") == stored


def test_without_trials_an_unsure_heal_is_refused(project, site):
    project.configure(heal_trials=False)
    project.write_tests({"Store": [f"Launch App | {site.show(old_button())}", *PRESS]})
    project.execute()
    site.show(new_button(ARCHIVE))
    assert "would need a trial, and heal_trials is false" in project.execute(exits=1).stdout
    assert site.received == []
