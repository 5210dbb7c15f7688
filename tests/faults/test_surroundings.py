"""A page, an app, a model or a disk that fails during a run."""

import os
import resource
import subprocess

import psutil
import pytest
from rig.model import HANG
from rig.processes import family_of, wait_for, wait_until_gone
from rig.project import OPTICS
from rig.site import MEETING, telling

BUTTONS = "<button id=save>Save</button><button id=send>Send</button>"


def outcomes(project):
    return [test["error"] and test["error"]["code"] for test in project.results["tests"]]


def test_a_page_that_loops_for_ever_fails_its_test_alone(project, site):
    page = site.show("<button onclick='while (true);'>Freeze</button>")
    freezing = ["Press Element | Freeze", "Assert Presence | Freeze"]
    project.write_tests({"Suite Setup": [f"Launch App | {page}"], "A": freezing, **telling("B")})
    with project.start("execute") as run:
        wait_for(lambda: site.events)
        started = family_of(run)
        printed, _ = run.communicate(timeout=200)
    assert (run.returncode, outcomes(project), site.events) == (1, ["E0106", None], ["pressed Freeze", "B"])
    assert "looping for ever" in printed
    wait_until_gone(started)


def test_an_app_that_stops_answering_fails_only_the_tests_that_need_it(project, site):
    project.configure(capabilities={"navigation_timeout_ms": 3000})
    page = site.show("<a href='/?delay=100'>Next</a><p>Done</p>")
    following = [f"Launch App | {page}", "Press Element | Next", "Assert Presence | Done"]
    project.write_tests(
        {"A": [f"Launch App | {page}?delay=100"], "B": following, "C": [f"Launch App | {page}", "Get Text | Done"]}
    )
    printed = project.execute(exits=1).printed
    assert outcomes(project) == ["E0401", "E0401", None]
    assert "did not load within 3 s" in printed
    assert "did not answer within 3 s" in printed


@pytest.mark.parametrize("reply", [HANG, 429, 503], ids=["slow", "rate-limited", "down"])
def test_a_model_that_does_not_serve_is_given_up_on_once(project, site, model, reply):
    project.use_model(model, ai_self_heal=True, llm_models=[{"gemini": {"capabilities": {"timeout": 1}}}])
    model.replies = [reply] * 100
    tests = {f"T{number}": [f"Press Element | Gone {number}"] for number in range(6)}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(BUTTONS)}"], **tests})
    project.execute(exits=1)
    assert outcomes(project) == ["E0201"] * 6
    assert len(project.results["warnings"]) == 1
    assert not any("Gone 3" in prompt for prompt in model.prompts)


def test_two_runs_at_once_keep_what_both_learned(project, site):
    tests = {name: [f"Press Element | css=#{name}", *MEETING] for name in ("save", "send")}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(BUTTONS)}"], **tests})
    with project.start("execute", "--include", "save") as one, project.start("execute", "--include", "send") as other:
        printed = [*one.communicate(timeout=200), *other.communicate(timeout=200)]
    assert (one.returncode, other.returncode) == (0, 0), printed
    assert outcomes(project) == [None]
    assert len(project.files(".optics/memory")) == 2
    assert {test["test"] for test in project.optics("history", "--json").json} == {"save", "send"}


@pytest.mark.parametrize(("last", "code"), [("Save", 0), ("Gone", 1)])
def test_a_full_disk_leaves_the_verdict_and_every_file_whole(project, site, last, code):
    project.configure(file_log=True, json_log=True)
    steps = ["Press Element | css=#send", *MEETING, f"Press Element | {last}"]
    project.write_tests({"T": [f"Launch App | {site.show(BUTTONS)}", *steps]})
    site.events.append("meet")
    project.execute(exits=code)
    before = project.files() | project.files(".optics/memory")

    site.show(BUTTONS.replace("Send", "Send now"))
    with project.start("execute") as run:
        wait_for(lambda: "meet" in site.events)
        # From here no file of this process can grow, as on a full disk. The browser keeps its room.
        psutil.Process(run.pid).rlimit(resource.RLIMIT_FSIZE, (64, 64))
        site.events.append("meet")
        printed = "".join(run.communicate(timeout=100))
    assert run.returncode == code, printed
    assert "Cannot write" in printed
    assert "Traceback" not in printed
    assert project.files() | project.files(".optics/memory") == before
    assert not (project.output / "results.json").exists()
    assert not list(project.folder.rglob("*.tmp"))
    project.execute(exits=code)


def test_a_read_only_project_runs_and_reports_elsewhere(project, site, tmp_path):
    project.configure(file_log=True)
    project.write_tests({"T": [f"Launch App | {site.show(BUTTONS)}", "Press Element | css=#save"]})
    before = project.files(".")
    subprocess.run(["chmod", "-R", "a-w", project.folder], check=True)
    bound_by_modes = ["setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-dac_override"] * (os.geteuid() == 0)

    def execute(*flags):
        command = [*bound_by_modes, OPTICS, "execute", *flags]
        done = subprocess.run(command, cwd=project.folder, env=project.env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return done.stdout

    assert "--output" in execute()
    assert "was not saved" in execute("--output", tmp_path / "elsewhere")
    assert (tmp_path / "elsewhere/report.html").is_file()
    assert project.files(".") == before
