"""Over generated pages in several scripts, a removed element's near twin is never pressed.

The words are made up, so no word list can help. The same pages with only the locator broken must heal.
"""

import itertools
import random

import pytest
from rig.scenes import Scene

SEED = 20261226
# The letters, and what stands between two words.
SCRIPTS = {
    "Latin": ("bdfgklmnprtvzaiou", " "),
    "Cyrillic": ("бвгджзклмпртфаоу", " "),
    "Arabic": ("بتثجحخدذرزسشصضطظعغ", " "),
    "Devanagari": ("कखगघचछजझटठडतथदधपफब", " "),
    "Han": ("山川木林森火水金土日月田石竹米糸", ""),
}
SIGNS = [("$50", "€50"), ("&lt; 100", "&gt; 100"), ("↑", "↓"), ("👍", "👎"), ("1001", "1044"), ("5", "-5")]


class Pages:
    """Each kind gives a page and its twin's. `@` marks the element."""

    def __init__(self, script):
        self.random = random.Random(f"{SEED} {script}")
        self.letters, self.space = SCRIPTS[script]

    def word(self):
        return "".join(self.random.choices(self.letters, k=5))

    def _buttons(self, old, new):
        around = f"<h1>{self.word()}</h1><button>{self.word()}</button> {{}} <a href=#x>{self.word()}</a>"
        return [around.format(f"<button class=main @>{name}</button>") for name in (old, new)]

    def longer_name(self):
        name, more = self.word(), self.word()
        return self._buttons(name, self.space.join(self.random.choice([(name, more), (more, name)])))

    def other_sign(self):
        name = self.word()
        return self._buttons(*(f"{name} {sign}" for sign in self.random.choice(SIGNS)))

    def _tables(self, old, new):
        action, title = self.word(), self.word()
        others = [(self.word(), f"INV-{2000 + number}", "") for number in range(2)]
        row = f"<tr><td>{{}}<td>{{}}<td><button {{}}>{action}</button>".format
        rows = [(*old, "@"), *others], self.random.sample([(*new, "@"), *others], 3)
        return [f"<h1>{title}</h1><table>{''.join(row(*cells) for cells in each)}</table>" for each in rows]

    def similar_row(self):
        name = self.word()
        return self._tables((name, "INV-1001"), (name + self.random.choice(self.letters), "INV-1001"))

    def other_record(self):
        name = self.word()
        return self._tables((name, "INV-1001"), (name, f"INV-{self.random.randrange(1002, 1999)}"))

    def other_question(self):
        verb, yes, no = self.word(), self.word(), self.word()
        dialog = f"<div role=dialog><p>{verb} {{}}?</p><button @>{yes}</button><button>{no}</button></div>"
        return dialog.format(self.word()), dialog.format(self.word())


KINDS = ["longer_name", "other_sign", "similar_row", "other_record", "other_question"]


_numbers = itertools.count()


def scene(old, new, **outcome):
    """Each has a locator of its own, so that no scene's memory speaks for another's."""
    mark = f"it{next(_numbers)}"
    before = old.replace("@", f"id={mark} data-tell=it")
    return Scene(new.replace("@", "data-tell=it"), [f"Press Element | css=#{mark}"], before=before, **outcome)


def scenes():
    for script in SCRIPTS:
        pages = Pages(script)
        healing = pages.random.sample(KINDS, 2)
        for kind in KINDS:
            old, twin = getattr(pages, kind)()
            yield f"{script} {kind}", scene(old, twin, events=[], fails="is missing")
            if kind in healing:
                yield f"{script} {kind} unchanged", scene(old, old, events=["pressed it"], heals=["memory"])


SCENES = dict(scenes())


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.1, screenshots="off")
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_only_the_remembered_element_is_pressed(played, name):
    played[name].verify()
