"""The evidence pack, `report open` and the job summary."""

import hashlib
import json
import re
import shutil
import zipfile

from bs4 import BeautifulSoup
from rig.project import Project


def test_the_pack_holds_the_whole_run_with_checksums_and_no_secret(run):
    run.project.write("execution_output/notes.txt", "The user's own")
    with zipfile.ZipFile(run.project.optics("report", "pack").stdout.strip()) as pack:
        files = {name: pack.read(name) for name in pack.namelist()}
    sums = dict(reversed(line.split("  ")) for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert {name for name in files if "/" not in name} == {
        *("manifest.json", "report.html", "results.json", "junit_output.xml", "resolved_settings.json", "steps.txt"),
        *("internal_logs.log", "execution_logs.log", "logs.json"),
    }
    pictures_and_sources = {name.removeprefix("execution_output/") for name in run.project.files("execution_output")}
    assert {name for name in files if "/" in name} == {name for name in pictures_and_sources if "/" in name}
    assert any(b"Total: 51" in data for name, data in files.items() if name.startswith("captures/"))
    assert re.search(r"Sum: failed\n  Open the shop\n    passed +Launch App", files["steps.txt"].decode())
    settings = json.loads(files["resolved_settings.json"])["settings"]
    assert settings["monitor.alerts"] == {"value": ["****"], "level": "project"}
    assert [name for name, data in files.items() if re.search(rb"hook-key|grid-token|teapot-0453", data)] == []


def test_the_pack_never_replaces_another_kind_of_file(run):
    with zipfile.ZipFile(run.project.folder / "mine.zip", "w") as archive:
        archive.writestr("notes.txt", "The user's own")
    before = run.project.files()
    for name in ("modules.csv", "mine.zip"):
        assert "is not a zip" in run.project.optics("report", "pack", "--output", name, exits=2).stderr
    assert run.project.files() == before


def test_open_makes_the_report_from_the_results_and_hands_it_to_the_browser(run, tmp_path):
    project = Project(tmp_path / "elsewhere")
    project.env["BROWSER"] = str(project.write("browser", '#!/bin/sh\necho "$1" > opened\n'))
    (project.folder / "browser").chmod(0o755)
    assert "Run 'optics execute' first" in project.optics("report", "open", exits=2).stderr
    shutil.copytree(run.project.output, project.output, ignore=shutil.ignore_patterns("report.html"))
    project.optics("report", "open")
    assert (project.folder / "opened").read_text().strip() == (project.output / "report.html").as_uri()
    assert "2 of 4 tests failed" in (project.output / "report.html").read_text(encoding="utf-8")


def test_the_job_summary_is_added_with_page_text_as_text(run):
    earlier, *blocks = filter(None, run.summary.read_text(encoding="utf-8").splitlines())
    assert earlier == "An earlier step's summary"
    assert all(re.match("<(h2|h3|p)>", block) for block in blocks)
    summary = BeautifulSoup("".join(blocks), "html.parser")
    assert summary.p.text.startswith("2 passed, 1 healed, 2 failed in ")
    assert summary.img is None
    assert any("<img src=x onerror=alert(1)> *bold* @all" in code.text for code in summary("code"))
    assert [heading.text for heading in summary("h3")] == ["Failed", "Heals to review"]
