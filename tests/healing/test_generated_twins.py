"""Over generated pages in several scripts, a removed element's near twin is never pressed, and the element itself is.

The words are made of random letters, so no word list can tell the two apart.
"""

from random import Random

import pytest
from rig.scenes import Scene

SEED = 12
SCRIPTS = {
    "Latin": "bcdfghjklmpqrvwxzäéñø",
    "Cyrillic": "бвгджзклмптфхцчшщыэюя",
    "Arabic": "بتثجخزسشصضطظعغقكنهوي",
    "Hebrew": "בגדהוזטיסעפצקרת",
    "Han": "山川田木林森花草雨雪風星月空海島犬猫鳥魚",
    "Devanagari": ("का", "कि", "गु", "चे", "जो", "ती", "दा", "पु", "बे", "मो", "रा", "लि"),
}
SIGNS = ("&lt;", "&gt;"), ("$", "€"), ("↑", "↓"), ("👍", "👎"), ("+", "−")


class Writer:
    def __init__(self, script, random):
        self.random, self._letters = random, SCRIPTS[script]
        self.gap = "" if script == "Han" else " "
        self.direction = "rtl" if script in ("Arabic", "Hebrew") else "ltr"

    def word(self, length=5):
        return "".join(self.random.sample(self._letters, length))

    def button(self, name):
        return f"<button class=action MARK>{name}</button>"

    def table(self, ours, others, action, place):
        rows = [(row, f"<button class=action data-tell=other>{action}</button>") for row in others]
        rows.insert(place, (ours, self.button(action)))
        lines = ("".join(f"<td>{cell}</td>" for cell in (*row, control)) for row, control in rows)
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


# Each gives the page with the element, and the page with its twin in its place.
def longer_name(write):
    name = write.word()
    return write.button(name), write.button(name + write.gap + write.word(3))


def other_sign(write):
    name, number = write.word(), write.random.randrange(10, 500)
    return [write.button(f"{name} {sign}{number}") for sign in write.random.sample(write.random.choice(SIGNS), 2)]


def other_number(write):
    name = write.word()
    return [write.button(f"{name} {number}") for number in write.random.sample(range(1, 2000), 2)]


def similar_row(write):
    name, action, others = write.word(), write.word(), [(write.word(),), (write.word(),)]
    return [write.table((each,), others, action, write.random.randrange(3)) for each in (name, name + write.word(1))]


def other_record(write):
    name, action = write.word(), write.word()
    codes = [f"INV-{number}" for number in write.random.sample(range(1000, 2000), 4)]
    others = [(write.word(), code) for code in codes[2:]]
    return [write.table((name, code), others, action, write.random.randrange(3)) for code in codes[:2]]


def other_question(write):
    opening, answers = write.word(), f"{write.button(write.word(3))} <button>{write.word(4)}</button>"
    return [f"<div role=dialog><p>{opening}{write.gap}{write.word()}?</p>{answers}</div>" for _ in range(2)]


KINDS = (longer_name, other_sign, other_number, similar_row, other_record, other_question)


def scenes():
    random = Random(SEED)
    for number, script in enumerate(SCRIPTS):
        write = Writer(script, random)
        for place, kind in enumerate(KINDS):
            around = f"<main dir={write.direction}><h1>{write.word(6)}</h1>{{}}</main>"
            own, twin = (around.format(page) for page in kind(write))
            # Elements are remembered by their locators, so each scene has its own.
            mark = f"n{number}{place}"
            before, steps = own.replace("MARK", f"id={mark}"), [f"Press Element | css=#{mark}"]
            name = f"{script} {kind.__name__}"
            yield f"{name} refused", Scene(twin.replace("MARK", ""), steps, [], "E0201", before, heals=[])
            if (number + place) % 3 == 0:
                before, steps = own.replace("MARK", f"id={mark}x"), [f"Press Element | css=#{mark}x"]
                moved = f"<div>{own.replace('MARK', 'data-tell=ours')}</div>"
                yield f"{name} healed", Scene(moved, steps, ["pressed ours"], before=before, heals=["memory"])


SCENES = dict(scenes())


@pytest.fixture(scope="module")
def played(stage):
    stage.project.configure(wait=0.2, screenshots="off")
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_only_the_element_itself_is_pressed(played, name):
    played[name].verify()
