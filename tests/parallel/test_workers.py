"""`--workers`: each test runs once, and what the workers learn comes together."""

import os
import signal
import sys

import psutil
import pytest
from rig.authoring import ByObjective
from rig.model import press
from rig.processes import family_of, wait_for, wait_until_gone
from rig.site import MEETING, telling

OLD = "<button id=save>Save</button><button id=print>Print</button>"
NEW = "<div><button class=b>Save</button></div><div><button class=b>Print</button></div>"
WAITING = ["Execute Script | tell('here')", "Assert Absence | css=body | 120"]


def test_each_worker_has_the_hooks_and_results_are_in_suite_order(project, site):
    setup = [f"Launch App | {site.show('')}", "Execute Script | tell('set up')"]
    tests = {"A": MEETING, "B": MEETING, "C": ["Press Element | Nothing"], **telling("D")}
    project.write_tests({"Suite Setup": setup, **tests, **telling("Suite Teardown")})
    printed = project.execute("--workers", 2, exits=1).printed
    assert sorted(site.events) == ["D", *["Suite Teardown"] * 2, *["meet"] * 2, *["set up"] * 2]
    assert [(test["name"], test["status"]) for test in project.results["tests"]] == [
        *(("A", "passed"), ("B", "passed"), ("C", "failed"), ("D", "passed"))
    ]
    assert (project.output / project.tests["C"]["steps"][0]["screenshot"]).is_file()
    assert "2 workers" in printed


def test_the_longest_tests_go_first(project, site):
    slow = {name: [*steps, "Sleep | 1.5"] for name, steps in telling("C", "D").items()}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show('')}"], **telling("A", "B"), **slow})
    project.execute()
    site.events.clear()
    project.execute("--workers", 2)
    assert site.events[0] in "CD"
    assert sorted(site.events) == list("ABCD")


def test_memory_and_heals_of_all_workers_are_kept(project, site):
    tests = {name: [*MEETING, f"Press Element | css=#{name}"] for name in ("save", "print")}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(OLD)}"], **tests})
    project.execute("--workers", 2)
    site.show(NEW)
    project.execute("--workers", 2)
    assert sorted(site.events) == ["meet", "meet", "pressed Print", "pressed Save"]
    assert {heal["element"] for heal in project.optics("heals", "list", "--json").json} == {"css=#save", "css=#print"}


def test_drafts_of_all_workers_are_filed(project, site, model):
    project.use_model(model)
    ByObjective(model, {"A": [press("Save")], "B": [press("Print")]})
    tests = {name: [*MEETING, "Press Element | Gone", "Assert Presence | Done"] for name in "AB"}
    page = f"""<div onclick="out.textContent = 'Done'">{OLD}</div><p id=out></p>"""
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(page)}"], **tests})
    project.execute("--workers", 2, "--strategy", "adaptive_heal", "--auto-approve")
    assert project.results["usage"]["model_calls"] == len(model.requests) == 2
    site.show(page)
    project.execute("--workers", 2)
    assert sorted(site.events) == ["meet", "meet", "pressed Print", "pressed Save"]


@pytest.mark.parametrize(("settings", "replies"), [({"model_budget": {"calls": 1}}, []), ({}, [401] * 9)])
def test_the_budget_and_a_hopeless_model_hold_for_all_workers(project, site, model, settings, replies):
    project.use_model(model, ai_self_heal=True, **settings)
    model.replies = replies
    first = [*MEETING, "Press Element | Gone"]
    tests = {"A": first, "B": [*first[:2], "Sleep | 6", first[2]], "C": first[2:]}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(OLD)}"], **tests})
    project.execute("--workers", 2, exits=1)
    assert len(model.requests) == 1
    assert len(project.results["warnings"]) == 1


def test_a_password_that_one_worker_typed_is_masked_everywhere(project, site):
    project.configure(file_log=True, json_log=True)
    page = site.show("<label>Key <input type=password name=key></label><p id=echo>wild-orchid-77</p>")
    typing = ["Enter Text | Key | wild-orchid-77", *MEETING]
    echoing = [*MEETING, "Sleep | 1", "Get Text | #echo | store_as=x", "Assert Equality | ${x} | other"]
    project.write_tests({"Suite Setup": [f"Launch App | {page}"], "A": typing, "B": echoing})
    printed = project.execute("--workers", 2, exits=1).printed
    files = project.files("execution_output", ".optics")
    assert [name for name, data in files.items() if b"wild-orchid" in data] == []
    assert "wild-orchid" not in printed


def test_a_dead_worker_fails_its_test_and_does_not_run_it_again(project, site):
    project.write_tests({"Suite Setup": [f"Launch App | {site.show('')}"], "A": WAITING, "B": WAITING, **telling("C")})
    with project.start("execute", "--workers", 2) as run:
        wait_for(lambda: len(site.events) == 2)
        started = family_of(run)
        for worker in psutil.Process(run.pid).children():
            worker.kill()
        run.communicate(timeout=100)
    assert (run.returncode, site.events) == (1, ["here", "here", "C"])
    for name in "AB":
        assert project.tests[name]["error"]["code"] == "E0106"
        assert "not run again" in project.tests[name]["error"]["message"]
    assert project.tests["C"]["status"] == "passed"
    wait_until_gone(started)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker(project, site, stop):
    project.write_tests({"Suite Setup": [f"Launch App | {site.show('')}"], "A": WAITING, "B": WAITING, **telling("C")})
    with project.start("execute", "--workers", 2, start_new_session=True) as run:
        wait_for(lambda: len(site.events) == 2)
        started = family_of(run)
        os.killpg(run.pid, stop)
        run.communicate(timeout=60)
    wait_until_gone(started)
    assert site.events == ["here", "here"]
    if stop is signal.SIGINT:
        assert run.returncode == 130
        assert [test["status"] for test in project.results["tests"]] == ["interrupted", "interrupted", "skipped"]


def test_a_failed_suite_setup_or_browser_is_never_a_pass(project, site):
    project.write_tests({"Suite Setup": [f"Launch App | {site.show('')}", "Press Element | Gone"], **telling(*"ABC")})
    project.execute("--workers", 2, exits=1)
    assert ([test["status"] for test in project.results["tests"]], site.events) == (["failed"] * 3, [])
    project.configure(capabilities={"executable_path": sys.executable})
    assert "E0102" in project.execute("--workers", 2, exits=2).printed
