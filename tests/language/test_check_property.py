"""Over generated pages in several scripts, a check that is false never passes, and one that is true does.

The truth comes from the list of words that each page was drawn from, and not from any reading of the page.
"""

import random
from dataclasses import dataclass

import pytest

SEED = 20261226
# The letters, the direction, and what stands between two words.
SCRIPTS = {
    "Latin": ("abcdefghiklmnoprstuvéüñ", "ltr", " "),
    "Cyrillic": ("абвгдежзиклмнопрстуф", "ltr", " "),
    "Greek": ("αβγδεζηθικλμνξοπρτυφ", "ltr", " "),
    "Hebrew": ("אבגדהוזחטיכלמנסעפצקרשת", "rtl", " "),
    "Arabic": ("بتثجحخدذرزسشصضطظعغفقكلمن", "rtl", " "),
    "Devanagari": ("कखगघचछजझटठडतथदधनपफबभम", "ltr", " "),
    "Hangul": ("가나다라마바사아자차카타파하", "ltr", " "),
    "Han": ("一二三四五六七八九十百千万上下左右中大小", "ltr", ""),
}
INLINE = ["{}", "{}", "<b>{}</b>", "<span><i>{}</i></span>", "\u2068{}\u2069", "<span>{}\u200b</span>"]
HIDING = [
    "display:none",
    "visibility:hidden",
    "opacity:0",
    "color:transparent",
    "color:white",
    "font-size:0",
    "position:absolute;inset-inline-start:-9999px",
    "position:absolute;clip-path:inset(50%)",
    "position:absolute;width:1px;height:1px;overflow:hidden",
]
BLOCKS = [
    "<p>{}</p>",
    "<div>{}</div>",
    "<h3>{}</h3>",
    "<ul><li>{}</ul>",
    "<table><tr><td>{}</table>",
    "<a href=#><p>{}</p></a>",
]


@dataclass
class Word:
    text: str
    pieces: list  # Parts of it that no reader would take for it.
    is_hidden: bool


class Page:
    def __init__(self, script):
        self.random = random.Random(f"{SEED} {script}")
        self.letters, self.direction, self.space = SCRIPTS[script]
        self.blocks = [[self._word(may_hide=0 < place < 4) for place in range(5)] for _ in range(6)]

    def _run(self, letters=None):
        return "".join(self.random.choices(letters or self.letters, k=6))

    def _word(self, may_hide):
        first, second, name = self._run(), self._run(), self._run("abcdefghij")
        high, low = self.random.randrange(100, 999), self.random.randrange(100, 999)
        kinds = [
            (first + second, [first, second]),
            (f"{first}-{second}", [first, second]),
            (f"{high}\u00a0{low} {first}", [f"{low} {first}"]),
            (f"{high}.{low} {first}", [f"{low} {first}"]),
            (f"-{high} {first}", [f"{high} {first}"]),
            (f"x.{name}@shop.test", [f"{name}@shop.test", name]),
        ]
        text, pieces = self.random.choice(kinds) if self.space else (first, [])
        return Word(text, pieces, may_hide and self.random.random() < 0.3)

    def _markup(self, word):
        if word.is_hidden:
            return f"<span style='{self.random.choice(HIDING)}'>{word.text}</span>"
        if word.pieces and self.random.random() < 0.5:
            return word.text.replace(word.pieces[0], f"<em>{word.pieces[0]}</em>")
        return self.random.choice(INLINE).format(word.text)

    def html(self):
        texts = (self.space.join(map(self._markup, block)) for block in self.blocks)
        blocks = (self.random.choice(BLOCKS).format(text) for text in texts)
        return f"<body dir={self.direction}>" + "".join(f"<section>{block}</section>" for block in blocks)

    def claims(self):
        """Each phrase, with whether a reader finds it."""
        for block, following in zip(self.blocks, [*self.blocks[1:], None], strict=True):
            for word, after in zip(block, [*block[1:], None], strict=True):
                yield word.text, not word.is_hidden
                yield from ((piece, False) for piece in word.pieces)
                if after:
                    yield word.text + self.space + after.text, not (word.is_hidden or after.is_hidden)
            if following:
                yield from ((block[-1].text + gap + following[0].text, False) for gap in ("", " "))


@pytest.fixture(scope="module")
def outcome(stage):
    claims, tests = {}, {}
    for script in SCRIPTS:
        page = Page(script)
        launch = f"Launch App | {stage.site.show(page.html(), f'/{script}')}"
        claims[script] = list(page.claims())
        tests[script] = [launch, *(["Validate Screen", phrase, "0"] for phrase, _ in claims[script])]
        shown = [phrase for phrase, is_true in claims[script] if is_true]
        for number, phrase in enumerate(page.random.sample(shown, 3)):
            tests[f"{script} absence {number}"] = [["Assert Absence", phrase, "0"]]
    stage.project.configure(screenshots="off")
    stage.project.write_tests(tests)
    stage.project.execute(exits=1)
    return claims, stage.project.tests


@pytest.mark.parametrize("script", SCRIPTS)
def test_presence_agrees_with_the_words_that_the_page_was_drawn_from(outcome, script):
    claims, tests = outcome
    found = [bool(step["matched"]) for step in tests[script]["steps"][1:]]
    assert {is_true for _, is_true in claims[script]} == {True, False}
    assert [claim for claim, is_found in zip(claims[script], found, strict=True) if claim[1] != is_found] == []


@pytest.mark.parametrize("script", SCRIPTS)
def test_what_is_shown_is_never_absent(outcome, script):
    errors = [outcome[1][f"{script} absence {number}"]["error"] for number in range(3)]
    assert [error["expected"] for error in errors] == ["absent"] * 3
