"""Finds what identifies a row besides its keys: codes such as an invoice number, and names such as a surname."""

import re
from collections.abc import Iterator, Sequence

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
# An email address, `#1001`, `INV-1001`, `A1001`, `9f8e7d6c`, or the last digits of a card.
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
_TYPED = "⟨typed"  # The start of the token, such as `⟨typed 1⟩`, that replaces text which the test typed.


def codes_in(text: str) -> list[str]:
    return [code for code in _CODE.findall(text) if len(code) > 1]


def is_name_like(text: str) -> bool:
    """Whether the text is a few words that are no known state and no number, such as a surname or `Room 12`."""
    terms = set(meaning(text))
    parts = spelling(text)
    is_short = len(parts) <= _MOST_WORDS and 0 < len(letters(text)) <= _MOST_LETTERS
    first_character = parts[0][0]
    is_number = first_character.isdigit() or not first_character.isalnum() or "ago" in terms
    return is_short and not is_number and not terms <= STATES and not terms & _CHANGING


def codes_and_names(
    texts: Sequence[Node], other_rows: Sequence[Sequence[str]], index: ScreenIndex
) -> tuple[list[str], list[str]]:
    """The codes and the names in one row. Only texts that no other row has are considered."""
    codes: list[str] = []
    names: list[str] = []
    # A row that shows what the test typed is created by each run, with that day's date and the next number.
    is_made_by_test = any(_TYPED in text_of(text) for text in texts)
    for place, node in _identifying_texts(texts, other_rows, index):
        text = text_of(node)
        if found := codes_in(text):
            codes += found
            continue
        column = _column(place, len(texts), other_rows)
        if len(set(column)) < len(column):
            # A column whose values repeat holds categories, and not names.
            continue
        if date_or_number := _date_or_row_number(node, place, column, index):
            if not is_made_by_test:
                codes.append(date_or_number)
        elif is_name_like(text) and not _is_button(node):
            names.append(text)
    return list(dict.fromkeys(codes)), list(dict.fromkeys(names))


def _identifying_texts(
    texts: Sequence[Node], other_rows: Sequence[Sequence[str]], index: ScreenIndex
) -> Iterator[tuple[int, Node]]:
    """The texts that no other row has and that are not expected to change, each with its place in the row."""
    for place, node in enumerate(texts):
        text = text_of(node)
        is_shared = any(text in row for row in other_rows)
        if not is_shared and not _is_changing(node, index):
            yield place, node


def _column(place: int, row_length: int, rows: Sequence[Sequence[str]]) -> list[str]:
    """The text at this place in each of the rows that have this many texts."""
    return [row[place] for row in rows if len(row) == row_length]


def _is_button(text: Node) -> bool:
    control = text.control()
    return control is not None and control.role == "button"


def _is_changing(text: Node, index: ScreenIndex) -> bool:
    """Whether its column header, its class or its first word says that it changes while the row stays the same."""
    class_words = words_of(text.attributes.get("class", ""))
    first_word = spelling(text_of(text))[:1]
    hints = [column_of(text, index), *class_words, *first_word]
    return any(_CHANGING.intersection(meaning(hint)) for hint in hints)


def _date_or_row_number(node: Node, place: int, column: list[str], index: ScreenIndex) -> str:
    text = text_of(node)
    if date := _DATE.search(text):
        return date[0]
    if _is_row_number(node, place, column, index):
        return text
    return ""


def _is_row_number(node: Node, place: int, column: list[str], index: ScreenIndex) -> bool:
    """Whether it is a number that stays with its record, and not one that only counts the rows."""
    text = text_of(node)
    if _LONG_NUMBER.fullmatch(text):
        return True
    is_in_number_column = bool(_NUMBER_HEADERS.intersection(meaning(column_of(node, index))))
    if not text.isdecimal() or not (place == 0 or is_in_number_column):
        return False
    # A count from 0 or from 1 passes to the next row when a row is removed.
    numbers = sorted(int(number) for number in (text, *column) if number.isdecimal())
    from_zero = list(range(len(numbers)))
    from_one = list(range(1, len(numbers) + 1))
    return numbers not in (from_zero, from_one)
