"""`--cluster`, on a real Dask scheduler with two worker processes."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed import Client
from rig.plugins import with_folder, write_plugin
from rig.processes import family_of, wait_for, wait_until_gone
from rig.site import MEETING, telling
from rig.traces import Trace
from rig.webdriver import free_port

SECRET = "wild-orchid-77"
WAITING = ["Execute Script | tell('here')", "Assert Absence | css=body | 120"]
OWN_KEYWORD = """
from optics import keyword

@keyword
def sign_in(optics, password: str):
    optics.enter_text("Key", password)
    optics.press_element("Save")
"""
# Its reason tells which variables have reached it.
MODEL = """
import json, os
from optics.llm.engine import Reply, find_key

class Engine:
    DECLARATIONS

    def __init__(self, url, options):
        self.model = "acme-1"
        self.key = find_key(options, "ACME_ACCESS", required=True)

    def connect(self):
        pass

    def complete(self, prompt):
        reason = f"{self.key.value} in {os.environ.get('ACME_REGION')}, {os.environ.get('ACME_UNRELATED')}"
        answer = {"reason": reason, "action": "done", "params": ["Save"]}
        return Reply(json.dumps(answer))
"""
MODELS = {
    "declaring": 'key_variables = ("ACME_ACCESS",); setting_variables = ("ACME_REGION",)',
    # As a plug-in for the first release is written.
    "silent": "",
}


def free_address():
    return f"tcp://127.0.0.1:{free_port()}"


class Dask:
    def __init__(self, folder, stack):
        self.address, self.log, self._folder, self._stack = free_address(), folder / "dask.log", folder, stack
        self.plugins = folder / "site-packages"
        for name, declarations in MODELS.items():
            write_plugin(self.plugins, "optics.models", name, "Engine", MODEL.replace("DECLARATIONS", declarations))
        self._start("scheduler", "--host", self.address, "--dashboard-address", "127.0.0.1:0")
        self.workers = [self.start_worker() for _ in range(2)]
        with Client(self.address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

    def start_worker(self):
        local = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0")
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", *local)

    def _start(self, *arguments):
        command = [Path(sys.executable).with_name("dask"), *arguments, "--no-dashboard"]
        with self.log.open("ab") as log:
            environment = os.environ | {"PYTHONPATH": with_folder(os.environ, self.plugins)}
            process = subprocess.Popen(command, cwd=self._folder, env=environment, stdout=log, stderr=log)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


def test_the_project_goes_out_and_pictures_and_memory_come_back(project, site, dask):
    page = site.show("<label>Key <input type=password name=key></label><input type=file id=cv><button>Save</button>")
    project.write(".env", f"SHOP_PASSWORD={SECRET}\n")
    project.write("files/cv.txt", "Ana")
    signing_in = ["Read Data | key | ENV:SHOP_PASSWORD", "Enter Text | Key | ${key}", "Press Element | Save"]
    failing = ["Upload File | css=#cv | files/cv.txt", "Press Element | Gone"]
    tests = {"A": [*MEETING, *signing_in], "B": [*MEETING, *failing]}
    project.write_tests({"Suite Setup": [f"Launch App | {page}"], **tests})
    printed = project.execute("--cluster", dask.address, exits=1).printed
    assert {f"key={SECRET}", "pressed Save", "cv=C:\\fakepath\\cv.txt"} < set(site.events)
    assert [test["status"] for test in project.results["tests"]] == ["passed", "failed"]
    assert (project.output / project.tests["B"]["steps"][-1]["screenshot"]).read_bytes().startswith(b"\x89PNG")
    assert project.files(".optics/memory")
    assert SECRET not in printed + dask.log.read_text()
    assert not [name for name, data in project.files("execution_output", ".optics").items() if SECRET.encode() in data]
    wait_for(lambda: not any(family_of(worker) for worker in dask.workers))


def test_an_environment_rows_and_own_keywords_go_out_and_traces_come_back(project, site, dask):
    page = site.show("<label>Key <input type=password name=key></label><p>Kettle</p><button>Save</button>")
    staging = {"base_url": page, "variables": {"password": "${STAGING_PASSWORD}", "goods": "data/staging"}}
    project.configure(environments={"staging": staging}, keyword_files=["steps.py"], trace="failures", video="failures")
    project.env["STAGING_PASSWORD"] = SECRET
    project.write("steps.py", OWN_KEYWORD)
    project.write("data/staging.csv", "product\nKettle\nSamovar\n")
    steps = ["Launch App | /", "Assert Presence | ${product} | 0.3 | soft=true", "Sign In | ${password}"]
    project.write_suite({}, {"Look": steps})
    project.write("test_cases.csv", "test_case,test_step,tags,data\nListed,Look,smoke,${goods}.csv\nOther,Look,,\n")
    printed = project.execute("--cluster", dask.address, "--env", "staging", "--tag", "smoke", exits=1).printed
    statuses = {name: test["status"] for name, test in project.tests.items()}
    assert statuses == {"Listed [Kettle]": "passed", "Listed [Samovar]": "failed"}
    assert site.events.count(f"key={SECRET}") == 2
    failed = project.tests["Listed [Samovar]"]
    trace = Trace(project.output / failed["trace"])
    assert "Samovar" in trace.errors[0]
    assert (project.output / failed["video"]).stat().st_size
    assert SECRET not in printed + dask.log.read_text() + trace.text


@pytest.mark.parametrize(("engine", "region"), [("declaring", "north"), ("silent", None)])
def test_a_plug_in_models_key_reaches_the_workers(project, site, dask, engine, region):
    project.env["PYTHONPATH"] = with_folder(project.env, dask.plugins)
    project.write(".env", f"ACME_ACCESS={SECRET}\nACME_REGION=north\nACME_UNRELATED=private\n")
    project.configure(llm_models=[engine], ai_self_heal=True)
    project.write_tests({"A": [f"Launch App | {site.show('<button>Save</button>')}", "Press Element | Persist"]})
    printed = project.execute("--cluster", dask.address).printed
    assert project.heals[0]["evidence"] == [f"The model said: **** in {region}, None"]
    assert SECRET not in printed + dask.log.read_text()
    assert not [name for name, data in project.files("execution_output", ".optics").items() if SECRET.encode() in data]


def test_a_killed_run_leaves_nothing_running_on_the_cluster(project, site, dask):
    project.write_tests({"A": [f"Launch App | {site.show('')}", *WAITING]})
    with project.start("execute", "--cluster", dask.address) as run:
        wait_for(lambda: site.events)
        started = [process for worker in dask.workers for process in family_of(worker)]
        run.kill()
    wait_until_gone(started)


def test_a_test_whose_dask_worker_died_is_not_run_again(project, site, dask):
    project.write_tests({"Suite Setup": [f"Launch App | {site.show('')}"], "A": WAITING, **telling("B")})
    with project.start("execute", "--cluster", dask.address, "--workers", 1) as run:
        wait_for(lambda: site.events)
        busy = next(worker for worker in dask.workers if psutil.Process(worker.pid).children())
        started = family_of(busy)
        busy.kill()
        run.communicate(timeout=100)
    assert (run.returncode, site.events) == (1, ["here", "B"])
    assert project.tests["A"]["error"]["code"] == "E0106"
    assert "died with the Dask worker" in project.tests["A"]["error"]["message"]
    wait_until_gone(started)


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_is_named(project):
    project.write_tests(telling("A"))
    assert "cannot reach a Dask scheduler" in project.execute("--cluster", free_address(), exits=2).printed
