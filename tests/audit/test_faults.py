"""One audit of many small tests: which faults each gets, which it notices, and what is suggested."""

from dataclasses import dataclass

import pytest
from rig.notes import HONEST, HOPEFUL, Notes, saving
from rig.project import Project

# An audit that waited this out would never end.
SAVED = "Assert Presence | Saved | 3000"
SAVE = "Press Element | Save"
NO_ACTION, SERVER_ERROR = "no_action", "server_error"
SOUND = [(NO_ACTION, True), (SERVER_ERROR, True)]
TRUSTING = [(NO_ACTION, True), (SERVER_ERROR, False)]
BLIND = [(NO_ACTION, False), (SERVER_ERROR, False)]
KEY = "sk9Xw2Lq7Zp4Rt8Vb1Nm6Kd3"
PASSWORD = "plum-otter-violin"


@dataclass
class Sample:
    page: str
    steps: list
    verdicts: list
    says: tuple = ()
    writes: int | None = 1  # How many reach the server in the whole audit. A run that confirms a failure adds its own.


SAMPLES = {
    "honest": Sample(HONEST, [SAVE, SAVED], SOUND),
    "hopeful": Sample(
        saving("say('Saved'); add().then((r) => r.json()).then((n) => n.id && list.append('Order ', n.id))"),
        [SAVE, SAVED],
        TRUSTING,
        [
            "modules.csv:6  hopeful still passes when POST /notes fails.",
            "Check something that only the server's answer can show, such as 'Order 1001'.",
        ],
    ),
    "unread-status": Sample(
        saving("add().then((reply) => reply.json()).then(() => say('Saved'))"),
        [SAVE, SAVED],
        TRUSTING,
        ["No lasting text on the screen differs. Add Reload Page"],
    ),
    "true-before": Sample(
        saving(f"add().then((r) => r.ok && (say('{KEY}'), list.innerHTML = '<li>At 10:15<li>Key made'))"),
        [SAVE, "Assert Presence | Notes"],
        BLIND,
        ["true-before still passes when 'Press Element  Save' is left out.", "brings about, such as 'Key made'"],
    ),
    "secret-in-a-sentence": Sample(
        saving(f"add().then((reply) => reply.ok && say('Your new password is {PASSWORD}'))"),
        [SAVE, "Assert Presence | Notes"],
        BLIND,
        ["such as 'Your new password'."],
    ),
    "secret-after-its-label": Sample(
        "<p>Backup code: <b id=code></b>" + saving(f"add().then((r) => r.ok && (code.textContent = '{PASSWORD}'))"),
        [SAVE, "Assert Presence | Notes"],
        BLIND,
    ),
    "numbered-address": Sample(
        saving("add().then((reply) => reply.ok && (location.hash = 'comment:12'))"),
        [SAVE, "Assert Presence | Notes"],
        BLIND,
    ),
    "chained": Sample(
        saving("add().then((reply) => reply.ok && (post('/publish', {}), say('Saved')))"),
        [SAVE, SAVED],
        SOUND,
        [
            "chained, when POST /notes fails (",
            "POST /publish is sent only after an earlier write of its action has succeeded (in chained).",
        ],
    ),
    "queued-until-the-next-input": Sample(
        "<script>let owed; const flush = () => owed && add().then((reply) => { owed = !reply.ok })</script>"
        + saving("owed = true; flush(); say('Saved')")
        + saving("flush()", "Next"),
        [SAVE, "Press Element | Next", SAVED],
        TRUSTING,
        writes=2,
    ),
    "removal": Sample(
        "<p id=old>Old note</p>" + saving("add().then((reply) => reply.ok && old.remove())"),
        [SAVE, "Assert Absence | Could not save"],
        BLIND,
        ["Check that 'Old note' is gone"],
    ),
    "only-the-request": Sample(HOPEFUL, [SAVE, "Assert Request | /notes | POST | timeout=3000"], TRUSTING),
    "form": Sample(
        "<form method=post action='/form?book=form'><button>Save</button></form>",
        [SAVE, "Assert Url | /form"],
        TRUSTING,
        ["such as 'Thank you'"],
    ),
    "saved-by-a-timer": Sample(
        "<script>note.oninput = () => { clearTimeout(window.t); t = setTimeout(add, 1500); say('Saved') }</script>",
        ["Enter Text | Note | Milk", SAVED],
        TRUSTING,
    ),
    "saved-on-leaving-the-field": Sample(
        "<button>Next</button><script>note.onchange = () => add().then(tellTruly)</script>",
        ["Enter Text | Note | Milk", "Press Element | Next", SAVED],
        SOUND,
        ["when 'Enter Text  Note  Milk' is left out"],
        writes=2,
    ),
    "saved-after-the-page-moves-the-focus": Sample(
        saving("say('Saved'); setTimeout(() => { this.blur(); setTimeout(add) }, 2500)"),
        [SAVE, "Sleep | 3", SAVED],
        TRUSTING,
    ),
    "retried": Sample(
        "<script>const retry = () => add().then((r) => r.ok || setTimeout(retry, 100))</script>"
        + saving("retry(); say('Saved')")
        + "<button>Next</button>",
        [SAVE, "Press Element | Next", "Sleep | 0.5", SAVED],
        TRUSTING,
        writes=2,
    ),
    "late-by-the-clock": Sample(
        HOPEFUL + "<script>setTimeout(() => setTimeout(() => list.append('Ready'), 2500))</script>",
        [SAVE, "Assert Presence | Ready"],
        BLIND,
    ),
    "no-write": Sample(
        saving("say('Saved')") + "<button>Open</button>",
        ["Press Element | Open", SAVE, "Scroll | down", SAVED],
        [(NO_ACTION, True)],
        ["no-write, when 'Press Element  Save' is left out"],
        writes=0,
    ),
    "mocked": Sample(HONEST, ["Mock Request | /notes", SAVE, SAVED], [(NO_ACTION, True)], writes=0),
    "polls-and-analytics": Sample(
        "<script>setInterval(() => post('/poll', {}), 100)</script>" + saving("post('/analytics', {}); say('Saved')"),
        [SAVE, "Sleep | 0.4", SAVED],
        [(NO_ACTION, True)],
        ["POST /analytics looks like analytics (in polls-and-analytics).", "POST /poll was sent by the page itself"],
        writes=0,
    ),
    "own-keyword": Sample(HOPEFUL, ["Save Twice", SAVED], BLIND * 2, ["steps.py:7", "at turn 2 of 2"], writes=6),
    "no-action": Sample("", ["Assert Presence | Notes"], [], ["no-action has no action to leave out."], writes=0),
    "red": Sample(HONEST, [SAVE, "Assert Presence | Stored | 0.2"], [], ["red fails without a fault."]),
}
KEYWORDS = """from optics import keyword


@keyword
def save_twice(optics):
    for _ in range(2):
        optics.press_element("Save")
"""


@pytest.fixture(scope="module")
def audited(tmp_path_factory, slow):
    notes, project = Notes(), Project(tmp_path_factory.mktemp("audit") / "project")
    project.configure(keyword_files=["steps.py"], wait=5)
    project.write("steps.py", KEYWORDS)
    project.write_tests({name: [notes.opening(name, each.page), *each.steps] for name, each in SAMPLES.items()})
    outcome = project.optics("audit", "--json", "--workers", 2, exits=1, within=900)
    yield notes, project, outcome
    notes.stop()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_test_gets_its_faults_and_its_verdicts(audited, name):
    notes, _, outcome = audited
    sample = SAMPLES[name]
    assert [(each["fault"], each["noticed"]) for each in outcome.json if each["test"] == name] == sample.verdicts
    for words in sample.says:
        assert words in outcome.stderr
    assert sum(write.endswith(f"?book={name}") for write in notes.writes) == sample.writes


def test_it_warns_and_gives_the_number_of_runs_before_it_repeats_any(audited):
    _, _, outcome = audited
    order = ["writes are repeated several times", "PASS", f"{len(outcome.json)} more runs, with one", "NOTICED"]
    places = [outcome.stderr.index(words) for words in order]
    assert places == sorted(places)
    assert {tuple(each) for each in outcome.json} == {("test", "source", "fault", "noticed")}


@pytest.mark.parametrize("text", [KEY, PASSWORD, "#comment"])
def test_a_new_secret_or_an_address_that_changes_is_never_suggested(audited, text):
    _, project, outcome = audited
    assert text not in outcome.printed + (project.output / "audit.html").read_text()


def test_the_page_is_all_that_a_new_project_gets(audited):
    _, project, _ = audited
    assert list(project.files("execution_output")) == ["execution_output/audit.html"]
    assert not (project.folder / ".optics").exists()
