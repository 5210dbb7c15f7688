"""What identifies a row besides its name: its codes, and its cells that say who or what it is."""

import re
from collections.abc import Sequence

import regex

from optics import lexicon
from optics.matching.labels import meaning, terms_of
from optics.matching.screen_index import ScreenIndex, text_of
from optics.matching.spelling import letters, spelling
from optics.matching.surroundings import column_of
from optics.screen import Node
from optics.words import words_of

STATES = terms_of(lexicon.STATES)
_CHANGING = terms_of(lexicon.CHANGING)
_NUMBER_HEADERS = terms_of(lexicon.NUMBER_HEADERS) | {"#", "№"}
_MOST_WORDS = 4
_MOST_LETTERS = 30
# An address of mail, `#1001`, `INV-1001`, `A1001`, `9f8e7d6c`, or the last digits of a card.
_CODE = regex.compile(
    r"""[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | [#№]\ ?\w*\d[\w-]*
    | (?<![\w.,-])\p{L}+[-_/]\p{L}*\d[\w/-]*
    | (?<![\w.,-])[A-Za-z]+\d[A-Za-z\d-]+
    | (?<![\w.,-])\d+[A-Za-z]+\d[A-Za-z\d-]*
    | (?<=[•*]{2}\ ?)\d{4}""",
    regex.VERBOSE,
)
_LONG_NUMBER = re.compile(r"\+?\d{4,}|\+?\d+(?:[ -]\d+){2,}|\d+(?:\.\d+){3}")
_MONTH = rf"(?:{'|'.join(lexicon.MONTHS.split())})[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{4}}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[/.]\d\d?[/.]\d{{2,4}}|\b\d\d? {_MONTH}\b|\b{_MONTH} \d\d?\b", re.IGNORECASE
)
_TYPED = "⟨typed"


def codes_in(text: str) -> list[str]:
    return [code for code in _CODE.findall(text) if len(code) > 1]


def is_name_like(text: str) -> bool:
    """A few words that are no known state and no figure, such as a surname or `Room 12`."""
    terms = set(meaning(text))
    is_short = len(spelling(text)) <= _MOST_WORDS and 0 < len(letters(text)) <= _MOST_LETTERS
    is_figure = spelling(text)[0][0].isdigit() or not spelling(text)[0][0].isalnum() or "ago" in terms
    return is_short and not is_figure and not terms <= STATES and not terms & _CHANGING


def marks_of(
    texts: Sequence[Node], other_rows: Sequence[Sequence[str]], screen_index: ScreenIndex
) -> tuple[list[str], list[str]]:
    """The codes and the names among one row's texts. A column whose values repeat holds categories, and not names."""
    codes: list[str] = []
    names: list[str] = []
    # The row of what the test typed is made anew by each run, with that day's date and the next number.
    is_made_by_test = any(_TYPED in text_of(text) for text in texts)
    for place, node in enumerate(texts):
        text = text_of(node)
        column = [row[place] for row in other_rows if len(row) == len(texts)]
        if any(text in row for row in other_rows) or _is_changing(node, screen_index):
            continue
        if found := codes_in(text):
            codes += found
        elif len(set(column)) < len(column):
            continue
        elif date := _DATE.search(text):
            codes += [] if is_made_by_test else [date[0]]
        elif _is_row_number(node, place, column, screen_index):
            codes += [] if is_made_by_test else [text]
        elif is_name_like(text) and not _is_button(node):
            names.append(text)
    return list(dict.fromkeys(codes)), list(dict.fromkeys(names))


def _is_button(text: Node) -> bool:
    control = text.control()
    return control is not None and control.role == "button"


def _is_changing(text: Node, screen_index: ScreenIndex) -> bool:
    styles = words_of(text.attributes.get("class", ""))
    said = [column_of(text, screen_index), *styles, *spelling(text_of(text))[:1]]
    return any(_CHANGING.intersection(meaning(words)) for words in said)


def _is_row_number(node: Node, place: int, column: list[str], screen_index: ScreenIndex) -> bool:
    """A number that stays with its record. One that only counts the rows passes to the next when a row goes."""
    text = text_of(node)
    if _LONG_NUMBER.fullmatch(text):
        return True
    is_headed = bool(_NUMBER_HEADERS.intersection(meaning(column_of(node, screen_index))))
    if not text.isdecimal() or not (place == 0 or is_headed):
        return False
    counted = sorted(int(number) for number in (text, *column) if number.isdecimal())
    return counted not in (list(range(len(counted))), list(range(1, len(counted) + 1)))
