"""A text, a model's answer and a replay are held to what a heal from memory is held to."""

import pytest
from rig.model import GIVE_UP, ScriptedModel, press
from rig.scenes import Scene, Stage

ASKING = "<div role=dialog><p>%s</p><button %s>%s</button><button>No</button></div>"
DOC = "<h1>Doc</h1><p>Two pages</p>%s"


def table(names, action="Delete", mark=""):
    """`mark` goes on the first row's button."""
    row = "<tr><td>{0}</td><td><button {1} data-tell={0}>{2}</button></td></tr>"
    rows = (row.format(name, mark * (not place), action) for place, name in enumerate(names.split()))
    return f"<table>{''.join(rows)}</table>"


def by_text(text, name, *, why=None):
    page, steps = f"<button>{name}</button>", [f"Press Element | {text}"]
    return Scene(page, steps, [], why, replies=[GIVE_UP]) if why else Scene(page, steps, heals=["text"])


def by_model(before, page, locator, reply, *, why=None, pressed=None):
    steps = [f"Press Element | {locator}"]
    if why:
        return Scene(page, steps, [], why, before, heals=[], replies=[reply, GIVE_UP])
    return Scene(page, steps, [f"pressed {pressed}"], before=before, heals=["model"], replies=[reply])


JANE = "css=[data-tell=Jane]"
SCENES = {
    "a count": by_text("Inbox", "Inbox (12)"),
    "a shortcut": by_text("Print", "Print Ctrl+P"),
    "a neutral word in Russian": by_text("Сохранить", "Сохранить изменения"),
    "any other word": by_text("Add", "Add contact", why="loose_text_heals"),
    "a sign before the text": by_text("100", "&lt; 100", why="loose_text_heals"),
    "a text under another question": Scene(
        ASKING % ("Publish it to all?", "", "Keep changes"),
        ["Press Element | Keep"],
        [],
        "it answers",
        ASKING % ("Store the draft?", "", "Keep"),
        replies=[GIVE_UP],
    ),
    "another row": by_model(table("Jan Ben", mark="id=a"), table("Jane Ben"), "css=#a", press(JANE), why="'Jane'"),
    "another row on the way": by_model(
        table("Jan Ben", mark="id=b"), table("Jane Ben"), "css=#b", press(JANE, completed=False), why="'Jane'"
    ),
    "a new name in its own row": by_model(
        table("Jane Ben", "Hide", "id=c"), table("Ben Jane", "Put away"), "css=#c", press(JANE), pressed="Jane"
    ),
    "another row than its path names": by_model(
        None, table("Jane Ben", "Edit"), "//tr[td='Jan']//a", press(JANE), why="not 'Jan'"
    ),
    "the row that its path names": by_model(
        None, table("Jane Ben", "Edit"), "//tr[td='Jane']//a", press(JANE), pressed="Jane"
    ),
    "another dialog": by_model(
        ASKING % ("Store the draft?", "id=d", "Yes"),
        ASKING % ("Make it public?", "", "Yes"),
        "css=#d",
        press("Yes"),
        why="it answers",
    ),
    "a wider name": by_model(None, "<button>全部批准</button>", "批准", press("全部批准"), why="something other"),
    "a second risk": by_model(None, "<button>Pay to subscribe</button>", "Subscribe", press("css=button"), why="pays"),
    "a new object": by_model(None, "<button>Team löschen</button>", "Löschen", press("css=button"), why="may do more"),
    "a test id": by_model(None, "<button data-qa=delete>Kaldır</button>", "Upload", press("Kaldır"), why="deletes"),
}


@pytest.fixture(scope="module")
def played(stage):
    with ScriptedModel() as model:
        stage.project.use_model(model, wait=0.2, ai_self_heal=True, screenshots="off")
        return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_a_stand_in_is_taken_or_refused(played, name):
    played[name].verify()


def test_loose_text_heals_take_any_harmless_longer_name(project, site):
    project.configure(wait=0.2, loose_text_heals=True, screenshots="off")
    launch = f"Launch App | {site.show('<button>Approve all</button><button>Subscribe and pay $99</button>')}"
    project.write_tests(
        {"T": [launch, "Press Element | Approve", "Press Element | Approve", "Press Element | Subscribe"]}
    )
    project.execute(exits=1)
    assert site.events == ["pressed Approve all"] * 2


SAVE = "<button>Save changes</button>"
# The first release, the one that heals, the one that the heal meets later, and what must be pressed there.
REPLAYS = {
    "the same screen": (DOC % "<button MARK>Save</button>", DOC % SAVE, DOC % SAVE, ["pressed Save changes"]),
    "another section": (DOC % "<button MARK>Save</button>", DOC % SAVE, f"<h1>Billing</h1>{SAVE}", []),
    "the original is disabled": (
        DOC % "<button MARK name=save>Save</button>",
        DOC % SAVE,
        DOC % f"<button name=save disabled>Save</button>{SAVE}",
        [],
    ),
    "another question": (
        ASKING % ("Store it?", "MARK", "Yes"),
        ASKING % ("Store it?", "", "Yes"),
        ASKING % ("Share it?", "", "Yes"),
        [],
    ),
}


@pytest.mark.slow
def test_a_replay_is_checked_as_its_first_heal_was(tmp_path):
    stage = Stage(tmp_path)
    stage.project.configure(wait=0.2, screenshots="off")
    first, later = {}, {}
    for number, (name, (old, healed, new, events)) in enumerate(REPLAYS.items()):
        steps = [f"Press Element | css=#n{number}"]
        first[name] = Scene(healed, steps, before=old.replace("MARK", f"id=n{number}"), heals=["memory"])
        later[name] = Scene(new, steps, events, None if events else "E0201")
    try:
        for scenes in (first, later):
            for played in stage.play(scenes).values():
                played.verify()
    finally:
        stage.site.stop()
    assert [heal["replayed"] for heal in stage.project.heals] == [True]
