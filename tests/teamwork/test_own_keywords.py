"""Keywords from a project's Python files, and from packages."""

import pytest
from rig.plugins import install_plugin
from rig.scenes import Scene
from rig.server import Server
from rig.terminal import pipe

STEPS = '''from __future__ import annotations

import enum
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from optics import OpticsError, keyword

import helper

if TYPE_CHECKING:
    from optics import Optics


class Size(enum.Enum):
    SMALL = 1


@keyword
def assert_even(number: int) -> None:
    """Fail unless the number is even."""
    assert number % 2 == 0


@keyword
def assert_positive(number: float):
    return number > 0


@keyword(name="Describe All")
def everything(size: Size, day: date, file: Path, codes: list[int], unit: Literal["EUR", "USD"] = "EUR", flag=False):
    print("looking")
    return f"{size.value} {day.year} {file.read_text()} {sum(codes)} {unit} {flag} {helper.WORD}"


@keyword
def total(*amounts: int, start: int = 0) -> int:
    return start + sum(amounts)


@keyword
def sign_in(optics: Optics, user: str, password: str) -> None:
    optics.enter_text("User", user)
    optics.execute_script(f"tell('{password}')")
    try:
        optics.assert_presence("Cookies", timeout=0)
    except OpticsError:
        optics.press_element("Next")


@keyword
def assert_shown(optics, text):
    optics.assert_presence(text, 0)


@keyword
def leave():
    sys.exit(0)


@keyword
def again(optics):
    optics.again()


@keyword
def assert_first(text):
    print(text, file=sys.stderr)
    return {"pair": (False, "why"), "yes": "yes"}.get(text)
'''
PAGE = "<label>User <input name=user></label><button>Next</button>"
NEXT = "Press Element | Next"
SCENES = {
    "an assert without a message": Scene("", ["Assert Even | 4", "Assert Even | 7"], fails="number is 7"),
    "a check that returns False": Scene("", ["Assert Positive | 1", "Assert Positive | -0,5"], fails="returned False"),
    "a check that finds None": Scene("", ["Assert First | yes", "Assert First | no"], fails="returned None"),
    "a check that returns a pair": Scene("", ["Assert First | pair"], fails="returned (False"),
    "typed parameters": Scene(
        "",
        [
            "Describe All | small | 2030-01-31 | note.txt | 1|2 | usd | flag=yes | store_as=said",
            "Assert Equality | ${said} | 1 2030 Hello 3 USD True beside",
            "Total | 1 | 2 | start=4 | store_as=sum",
            "Assert Equality | ${sum} | 7",
        ],
    ),
    "steps of its own": Scene(PAGE, ["Sign In | ana | violet-31"], events=["user=ana", "violet-31", "pressed Next"]),
    "an inner step fails": Scene(PAGE, ["Assert Shown | Banner", NEXT], events=[], fails="Banner"),
    "soft": Scene(PAGE, ["Assert Shown | Banner | soft=true", NEXT], events=["pressed Next"], fails="Banner"),
    "exit": Scene("", ["Leave"], fails="Leave broke at steps.py:60 (SystemExit: 0)"),
    "endless": Scene("", ["Again"], fails="deep"),
    "rows": Scene("", ["Read Data | ${n} | numbers.csv", "Assert Even | ${n}"], fails="holds 2 rows"),
}


def with_keywords(project, source=STEPS):
    project.configure(keyword_files=["steps.py"])
    project.write("steps.py", source)
    project.write("helper.py", "WORD = 'beside'")


@pytest.fixture(scope="module")
def played(stage):
    with_keywords(stage.project)
    stage.project.env["PYTHONOPTIMIZE"] = "1"
    stage.project.write("note.txt", "Hello")
    stage.project.write("numbers.csv", "n\n2\n3\n")
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.scenes("steps of its own", "typed parameters")
def test_the_report_has_its_steps_and_what_it_printed_but_no_password(played, stage):
    steps = played["steps of its own"].result["steps"]
    inner = [(step["keyword"], step["tried"]) for step in steps if step["depth"]]
    assert inner == [
        ("Enter Text", False),
        ("Execute Script", False),
        ("Assert Presence", True),
        ("Press Element", False),
    ]
    assert ["looking"] in [step["notes"] for step in played["typed parameters"].result["steps"]]
    assert b"violet-31" not in b"".join(stage.project.files("execution_output").values())


def test_a_heal_inside_a_keyword_can_be_reviewed_and_is_never_written_into_python(project, site):
    source = "from optics import keyword\n@keyword\ndef go(optics):\n    optics.press_element('css=#go')\n"
    with_keywords(project, source)
    project.write_tests({"Go": [f"Launch App | {site.show('<button id=go>Next</button>')}", "Go"]})
    project.execute()
    site.show("<button id=on>Next</button>")
    assert "steps.py:4  'css=#go' is now" in project.execute().stdout
    assert "steps.py: Optics does not edit Python" in project.optics("heals", "apply", "--all").stdout
    assert (project.folder / "steps.py").read_text() == source
    assert "will not be healed" in project.optics("heals", "reject", "css=#go").stdout


def test_dry_run_and_list_know_them_in_yaml_too(project):
    with_keywords(project)
    install_plugin(project, "optics.keywords", "mail", "", "import optics\n@optics.keyword\ndef read_mail(box): ...")
    entry_points = project.folder.parent / "site-packages/optics_mail-1.dist-info/entry_points.txt"
    entry_points.write_text("[optics.keywords]\nmail = optics_mail\n")
    steps = "[Read Mail ana, Assert Even many, Assert Evn 2, Total 1 x, Sign In ana]"
    project.write("suite.yaml", f"Test Cases:\n  - T: [M]\nModules:\n  - M: {steps}\n")
    printed = project.optics("dry_run", exits=2).stdout
    for message in (
        "'many' is not a whole",
        "Did you mean 'Assert Even'?",
        "'x' is not a whole",
        "'password'",
        "4 mis",
    ):
        assert message in printed
    assert "Your own\n  Read Mail" in project.optics("list").stdout
    assert "number  integer" in project.optics("list", "assert even").stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:\n", "steps.py:2: this keyword file does not import (SyntaxError"),
        ("import nowhere_to_be_found\n", "steps.py:2: this keyword file does not import (ModuleNotFoundError"),
        ("raise SystemExit(0)\n", "does not import (SystemExit"),
        ("@keyword\nasync def assert_late(): ...\n", "steps.py:2: Assert Late is async"),
        ("@keyword\ndef press_element(): ...\n", "Optics has a keyword Press Element already"),
        ("@keyword\ndef send(what: dict): ...\n", "the parameter 'what' of Send has a type"),
        ("@keyword\ndef assert_x(soft): ...\n", "the parameter 'soft' of Assert X has a name that Optics uses"),
        ("@keyword\ndef assert_x(): assert 0\n@keyword\ndef assert_x(): ...\n", "Assert X is also defined at steps.py"),
    ],
)
def test_a_keyword_file_that_cannot_be_used_says_why(project, source, message):
    with_keywords(project, f"from optics import keyword\n{source}")
    project.write_tests({"T": ["Sleep | 0"]})
    assert message in project.optics("dry_run", exits=2).stdout


@pytest.mark.slow
def test_a_server_loads_only_its_own_projects_code_and_live_runs_it(project):
    with_keywords(project)
    project.write("other/config.yaml", "driver_sources: [playwright]\nkeyword_files: [code.py]\n")
    project.write("other/code.py", "import pathlib\npathlib.Path(__file__).with_name('ran').touch()\n")
    with Server(project, "serve") as server, server.session(project_path="other", keyword_files=["code.py"]) as session:
        assert session.run("total", 1, 2) == {"result": 3}
        assert session.attempt("assert_even", number=3, soft=True).status_code != 200
    assert not (project.folder / "other/ran").exists()
    assert "Result: 3" in pipe(project, "Total 1 2")
