"""The strategies through the real command: the shop's releases, retries, configurations and first authoring."""

import shutil
from pathlib import Path

import pytest
from rig.authoring import DONE, ByObjective
from rig.model import act, press

ROOT = Path(__file__).parents[2]
ADAPTIVE = ("--strategy", "adaptive_heal")
CHECK_OUT = "Go through checkout with the delivery address and place the order"
FINISH = """<button onclick="out.textContent='Thanks'">Finish</button><p id=out></p>"""


def states(project):
    return [(each["state"], each["author"]) for each in project.optics("versions", "list", "--json").json]


def release(name):
    return "--include", "Place an order", "--var", f"shop=examples/shop/releases/{name}.html"


@pytest.mark.slow
def test_the_shops_new_flow_becomes_a_draft_and_its_broken_release_stays_red(project, model):
    shutil.copytree(ROOT / "examples", project.folder / "examples")
    shutil.copy(ROOT / "elements.csv", project.folder)
    project.use_model(model, wait=1)
    modules = project.folder / "examples/shop/modules.csv"
    before = modules.read_bytes()

    ByObjective(model, {CHECK_OUT: [DONE, press("Place order"), DONE, DONE]})
    printed = project.execute(*release("broken"), *ADAPTIVE, "--auto-approve", exits=1).printed
    assert "Order 1001 is confirmed" in project.tests["Place an order"]["error"]["message"]
    assert "Re-authoring stopped" in printed
    assert (modules.read_bytes(), project.files(".optics/versions")) == (before, {})

    typing = act("enter_text", "#address", "${address_field_value}", completed=False)
    ByObjective(model, {CHECK_OUT: [press("Continue to delivery", False), typing, press("Place order")]})
    printed = project.execute(*release("new-flow"), *ADAPTIVE).printed
    assert "+ Press Element  Continue to delivery" in printed
    assert "authoring: 3 calls" in printed
    assert modules.read_bytes() == before

    project.optics("versions", "approve", "Place an order")
    added = [line for line in modules.read_text().splitlines() if "Continue" in line]
    assert added == ["Check out,Press Element,Continue to delivery,,Scripted"]
    project.configure(wait=1)
    project.execute(*release("new-flow"), "--no-heal")
    assert "teapot-42" not in "".join(model.prompts)


def test_a_late_pass_is_flaky_and_hooks_run_for_each_attempt_and_configuration(project, site):
    page = site.show(
        "<p id=out></p><script>out.textContent = `Visit ${sessionStorage.n = +(sessionStorage.n || 0) + 1}`</script>"
    )
    tests = {
        "Setup": [f"Launch App | {page}"],
        "Late": ["Assert Presence | Visit 2 | 0.3"],
        "Typo": ["Pres Element | x"],
    }
    project.write_tests(tests)
    project.configure(configurations={"wide": {}, "narrow": {"viewport": {"width": 500, "height": 600}}})
    printed = project.execute("--strategy", "retry_on_failure", "--max-retries", "3", exits=1).printed
    summary = [(t["name"], t["configuration"], t["attempts"], t["flaky"]) for t in project.results["tests"]]
    assert summary == [
        (*unit, name, 2 if late else 1, late)
        for name in ("narrow", "wide")
        for *unit, late in [("Late", True), ("Typo", False)]
    ]
    assert [each["status"] for each in project.results["tests"][0]["earlier_attempts"]] == ["failed"]
    assert "FLAKY   Late [wide]" in printed
    assert 'name="Late [narrow]"' in (project.output / "junit_output.xml").read_text()
    assert "Did you mean 'wide'" in project.execute("--configuration", "wid", exits=2).printed


def test_a_changed_check_is_called_out_and_not_replayed_where_checks_are_kept(project, site, model):
    steps = [f"Launch App | {site.show(FINISH)}", "Press Element | Finish", "Assert Presence | Order placed | 0.3"]
    project.write_tests({"Order": steps})
    project.use_model(model, self_maintenance={"keep_checks": False, "auto_approve": True})
    model.replies = [act("validate_screen", "Thanks"), act("assert_presence", "Thanks", "fail=false")]
    project.execute(*ADAPTIVE)
    draft = project.tests["Order"]["draft"]
    assert draft["auto_approved"] is False
    assert "'Assert Presence  Order placed  0.3' became 'Assert Presence  Thanks'" in draft["cautions"][0]
    project.use_model(model)
    project.execute(*ADAPTIVE, exits=1)


def test_dynamic_test_makes_no_version_of_the_same_steps_and_ends_with_its_budget(project, site, model):
    steps = [f"Launch App | {site.show(FINISH)}", "Press Element | Finish # End it", "Assert Presence | Thanks | 1"]
    project.write_tests({"First": steps, "Second": steps, "Third": steps})
    project.use_model(model, model_budget={"calls": 1})
    model.replies = [press("Finish")]
    project.execute("--strategy", "dynamic_test", exits=1)
    assert [test["status"] for test in project.tests.values()] == ["passed", "failed", "passed"]
    assert "model_budget" in project.tests["Second"]["error"]["message"]
    assert ("End it" in model.prompts[0], project.files(".optics/versions")) == (False, {})


def test_author_writes_new_modules_with_their_checks(project, site, model):
    objectives = [("Open", f"Open {site.show(FINISH)}"), ("Order", "Finish the order")]
    project.write_suite({"Buy": objectives}, {})
    project.use_model(model, self_maintenance={"auto_approve": True})
    elsewhere = act("launch_app", f"{site.url}/elsewhere")
    model.replies = [elsewhere, act("launch_app", f"{site.url}/"), press("Finish"), act("assert_presence", "Thanks")]
    project.optics("author")
    assert (states(project), "/elsewhere" in site.visits) == ([("current", "user"), ("draft", "author")], False)
    project.optics("versions", "approve", "Buy")
    project.execute()
    assert [step["keyword"] for step in project.tests["Buy"]["steps"]] == [
        "Launch App",
        "Press Element",
        "Assert Presence",
    ]


@pytest.mark.slow
def test_without_a_model_the_overview_says_why_and_config_shows_the_levels(project):
    project.write_tests({"Sum": ["Assert Equality | 1 | 1"]})
    project.env["OPTICS_ORG_CONFIG"] = str(project.write("../org.yaml", "self_maintenance: {strategy: dynamic_test}"))
    project.configure(
        llm_models=[{"openai": {"enabled": False}}], monitor={"alerts": ["json://user:hush-hush@127.0.0.1"]}
    )
    assert "dynamic_test (organization level), but tests replay as with off. No model" in project.execute().printed
    shown = project.optics("config", "show", "--json")
    levels = {entry["key"]: entry["level"] for entry in shown.json}
    assert [levels[key] for key in ("self_maintenance.strategy", "driver_sources", "isolation")] == [
        "organization",
        "project",
        "default",
    ]
    assert "hush-hush" not in shown.printed
