import json

import pytest


def findings(printed):
    return {(found["subject"], found["status"]): found["message"] for found in json.loads(printed)}


@pytest.mark.slow
def test_outside_a_project_the_machine_is_examined(optics):
    printed = optics("doctor")
    for words in ("optics init NAME", "playwright starts", "Ready to run tests."):
        assert words in printed


def test_every_fault_is_named_with_its_fix(optics, tmp_path):
    (tmp_path / "taken").touch()
    (tmp_path / "config.yaml").write_text(
        "driver_sources: [playwrite]\nllm_models: [gemini]\nai_self_heel: true\nexecution_output_path: taken/out\n"
    )
    found = findings(optics("doctor", "--json", exits=1))
    assert "Did you mean 'playwright'?" in found["Driver", "problem"]
    assert "GEMINI_API_KEY" in found["Model", "warning"]
    assert "config.yaml:3" in found["Config", "warning"]
    assert "--output" in found["Output", "problem"]


def test_a_browser_that_cannot_start_is_a_problem_and_the_key_is_not_shown(optics, tmp_path):
    (tmp_path / ".env").write_text("GEMINI_API_KEY=key-from-the-file\n")
    (tmp_path / "config.yaml").write_text(
        "driver_sources: [{playwright: {capabilities: {executable_path: /no/browser}}}]\nllm_models: [gemini]\n"
    )
    printed = optics("doctor", ".", "--json", exits=1)
    assert "/no/browser" in findings(printed)["Driver", "problem"]
    assert ("Model", "ok") in findings(printed)
    assert "key-from-the-file" not in printed


def test_a_driver_plug_in_adds_its_own_findings(optics, tmp_path):
    package = tmp_path / ".site/toy-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text(
        "Metadata-Version: 2.1\nName: toy\nVersion: 1\nRequires-Dist: absent-library; extra == 'more'\n"
    )
    (package / "entry_points.txt").write_text("[optics.drivers]\ntoy = toy:Toy\nbigger = toy:Toy [more]\n")
    (package.parent / "toy.py").write_text(
        "from optics.findings import Finding, Health\n"
        "class Toy:\n"
        "    def __init__(self, engine, root): pass\n"
        "    def diagnose(self): yield Finding('Devices', Health.OK, 'Two toys')\n"
    )
    (tmp_path / "config.yaml").write_text("driver_sources: [bigger, toy]\n")
    found = findings(optics("doctor", "--json", PYTHONPATH=str(package.parent)))
    assert found["Devices", "ok"] == "Two toys"
    assert found["Driver", "warning"].endswith("needs absent-library. Run: pip install 'toy[more]'")


def test_a_folder_that_is_not_there_is_refused(optics):
    assert "nowhere" in optics("doctor", "nowhere", exits=2)
