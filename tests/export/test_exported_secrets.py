"""An export holds no password, however it is typed, and still types it."""

import subprocess
import sys

import pytest

FORM = """<label>User <input name=user></label><label>Code <input name=code type=password></label>
<button onclick="document.all.code.focus()">Next</button>"""
STEPS = [
    "Press Element | User",
    "Enter Text Direct | plain-name",
    "Press Element | Code",
    "Enter Text Direct | badger # Type badger",
    "Clear Element Text | Code",
    "Press Element | Next",
    "Enter Text Using Keyboard | beaver",
    "Enter Text | User | ana<tab>cougar",
    "Run Loop | Type code | ${word} | donkey|falcon",
    "Run Loop | Type at focus | ${word} | ferret",
    "Run Loop | Type name | ${word} | ben|cy",
    "Evaluate | ${made} | 'gerbil'",
    "Enter Text | Code | ${made}",
    "Read Data | ${who} | users.csv | password == 'gibbon';select=name",
    "Assert Equality | ${who} | Ana",
]
MODULES = {
    "Type code": ["Enter Text | Code | ${word}"],
    "Type at focus": ["Clear Element Text | Code", "Press Element | Next", "Enter Text Direct | ${word}"],
    "Type name": ["Enter Text | User | ${word}"],
}
TYPED = ["badger", "beaver", "cougar", "donkey", "falcon", "ferret", "gerbil"]
RUNNERS = {
    "pytest": ["pytest", "-q", "-p", "no:cacheprovider", "generated/test_suite.py"],
    "robot": ["robot", "--outputdir", "robot-output", "generated/suite.robot"],
}


def test_after_a_run_only_what_went_into_plain_fields_is_exported(project, site):
    project.write("users.csv", "name,password\nAna,gibbon\n")
    project.write_tests({"Sign in": [f"Launch App | {site.show(FORM)}", *STEPS]}, MODULES)
    project.execute()
    for framework, runner in RUNNERS.items():
        site.events.clear()
        project.optics("generate", "--framework", framework)
        subprocess.run([sys.executable, "-m", *runner], cwd=project.folder, env=project.env, check=True)
        assert [word for word in TYPED if f"code={word}" not in site.events] == []
        exported = (project.folder / runner[-1]).read_text()
        assert "plain-name" in exported
        assert "ben|cy" in exported
    written = b"".join(project.files("generated", "robot-output", ".optics").values()).decode("latin-1")
    assert [word for word in [*TYPED, "gibbon"] if word in written] == []


@pytest.mark.parametrize("framework", RUNNERS)
def test_before_any_run_text_at_the_focus_and_in_a_loop_is_left_out(project, framework):
    steps = [
        "Press Keycode | Tab",
        "Enter Text Direct | badger | beaver",
        "Run Loop | Type | ${word} | cougar|donkey",
        "Enter Text | Password | falcon # ferret",
        "Launch App | https://shop.test/#access_token=gerbil",
        "Assert Absence | donkey",
    ]
    project.write_tests({"Sign in": steps}, {"Type": ["Enter Text | Password | ${word}"]})
    project.optics("generate", "--framework", framework)
    exported = (project.folder / RUNNERS[framework][-1]).read_text()
    assert [word for word in TYPED if word in exported] == []
