"""The manual's driver, installed as a user would but into a folder of its own. This needs a package index."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(EXAMPLE, folder / "source")
    command = [find_uv_bin(), "pip", "install", "--no-deps", "--python", sys.executable, "--target", "site", "./source"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / "site"


@pytest.fixture
def kiosk(project, installed):
    shutil.copytree(EXAMPLE / "suite", project.folder, dirs_exist_ok=True)
    project.env["PYTHONPATH"] = str(installed)
    return project


def test_the_driver_runs_its_suite_once_it_is_installed(kiosk):
    kiosk.execute()
    assert kiosk.tests["Two tickets"]["status"] == "passed"
    del kiosk.env["PYTHONPATH"]
    assert "Unknown driver 'kiosk'" in kiosk.execute(exits=2).printed


def test_the_same_suite_runs_by_sight_on_a_screenshot_of_twice_the_screens_size(kiosk):
    sight = "elements_sources: [kiosk_screenshot]\ntext_detection: [pytesseract]\n"
    kiosk.write("config.yaml", (EXAMPLE / "suite/config.yaml").read_text() + sight)
    kiosk.execute()
    assert kiosk.tests["Two tickets"]["steps"][1]["matched"] == "seen text 'Add ticket'"


def test_a_detector_without_its_library_or_program_is_one_warning_with_its_fix(kiosk, tmp_path):
    package = tmp_path / "site/optics_lens-1.dist-info"
    package.mkdir(parents=True)
    metadata = "Name: optics-lens\nVersion: 1\nProvides-Extra: glass\nRequires-Dist: lens-glass; extra == 'glass'\n"
    (package / "METADATA").write_text(f"Metadata-Version: 2.1\n{metadata}")
    (package / "entry_points.txt").write_text("[optics.text_detectors]\nlens = optics_lens:Lens [glass]\n")
    kiosk.env |= {"PYTHONPATH": f"{kiosk.env['PYTHONPATH']}:{package.parent}", "PATH": str(tmp_path)}
    kiosk.write("config.yaml", "driver_sources: [kiosk]\ntext_detection: [lens, pytesseract]\n")
    (kiosk.folder / "suite.yaml").unlink()
    kiosk.write_tests({"Tree": ["Press Element | Add ticket"], "Sight": ["Press Element | text_only:Add ticket"]})

    kiosk.execute(exits=1)
    lens, tesseract = kiosk.results["warnings"]
    assert lens == "The text detector 'lens' needs lens-glass. Run: pip install 'optics-lens[glass]'"
    assert "apt-get install tesseract-ocr" in tesseract
    assert kiosk.tests["Tree"]["status"] == "passed"
    assert kiosk.tests["Sight"]["error"]["code"] == "E0601"
    findings = kiosk.optics("doctor", "--json").json
    assert [found["message"] for found in findings if found["subject"] == "Detector"] == [lens, tesseract]
