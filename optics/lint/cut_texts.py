"""Texts that a space, a comma or a comment has cut short, where the rest happens to be valid in its new place."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from optics import lexicon
from optics.keywords.binding import Argument, Call, shown_cells
from optics.keywords.declaration import Group, Trait
from optics.keywords.parameters import ALTERNATIVES, ELEMENT, ELEMENTS, TYPED
from optics.lint.names import Names
from optics.locator import Kind, parse_locator
from optics.project.model import Step
from optics.secrets import MASK, is_secret_name
from optics.variables import names_in, whole_name
from optics.words import words_of

_WORDED_KINDS = (Kind.TEXT, Kind.OCR_TEXT, Kind.LABEL, Kind.PLACEHOLDER)
_USUAL_TIMEOUTS = ("10", "15", "20", "25", "30", "40", "45", "60", "90")
_ENDS_IN_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\p{Sc}#:,]\Z")
_ENDS_IN_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d{1,3}\Z")
_MORE_DIGITS = re.compile(r"(\d{2,3})(\.\d+)?(\s*[^\d\s].*)?")
_EVENT_LABEL = re.compile(r"[a-zA-Z]\w*[_.]\w+|[a-z]+[A-Z]\w*")
_NUMBER_IN_COMMENT = r"\s+#\s+(?:[\w-]*\d[\w-]*|\$\{[^{}]+\})\s*\Z"


def cut_texts(step: Step, call: Call, names: Names) -> Iterator[str]:
    text = _last_text(call)
    if text is None or not _may_be_words(text, call):
        return
    line = names.lines.at(step.source)
    rest = _run_on(step, call, text, line)
    if rest and _is_cut(step, text, rest, line):
        is_secret = text.cell in names.typed_texts or _may_be_secret(step, call)
        yield _warning_without_text(step, rest[0]) if is_secret else _warning(step, text, rest, line)
    elif not step.escapes and re.search(re.escape(step.cells[text.position]) + _NUMBER_IN_COMMENT, line):
        yield (
            "YAML drops all from ' #' on as a comment. If that is part of the text, "
            "quote both the text and the whole step, as in 'Assert Presence \"Order # 42\"'."
        )


def _last_text(call: Call) -> Argument | None:
    """What a check looks for, or what a step types."""
    kinds = (ELEMENT, ELEMENTS, ALTERNATIVES) if call.keyword.group is Group.CHECK else (TYPED,)
    texts = [argument for argument in call.arguments if argument.parameter.type in kinds]
    return max(texts, key=lambda argument: argument.position, default=None)


def _may_be_words(text: Argument, call: Call) -> bool:
    if text.parameter.type in (ELEMENT, ELEMENTS):
        ends_in_variable = whole_name(text.cell.rpartition("|")[2])
        return not ends_in_variable and parse_locator(text.cell).kind in _WORDED_KINDS
    return Trait.CHECKS_ADDRESS not in call.keyword.traits and not whole_name(text.cell)


def _run_on(step: Step, call: Call, text: Argument, line: str) -> list[Argument]:
    """The unnamed cells that follow the text with no quote or gap between."""
    following = [argument for argument in call.arguments if argument.position >= text.position]
    rest: list[Argument] = []
    for earlier, later in pairwise(following):
        is_unnamed = later.position == earlier.position + 1 and "=" not in step.cells[later.position]
        is_optional = later.parameter.default is not None
        if not (is_unnamed and is_optional and _as_typed(step, [text, *rest, later], line)):
            break
        rest.append(later)
    return rest


def _as_typed(step: Step, arguments: list[Argument], line: str) -> str:
    between = ", *" if step.escapes else r"\s+"
    found = re.search(between.join(re.escape(step.cells[argument.position]) for argument in arguments), line)
    return found[0] if found else ""


def _is_cut(step: Step, text: Argument, rest: list[Argument], line: str) -> bool:
    names = [argument.parameter.name for argument in rest]
    # A rule after several elements, or a whole area, shows that the user is counting places.
    if ("|" in text.cell and "rule" in names) or "aoi_height" in names:
        return False
    return _is_cut_at_comma(step, text, rest[0], line) if step.escapes else _is_cut_at_space(text, rest[0])


def _is_cut_at_space(text: Argument, first: Argument) -> bool:
    if first.parameter.name == "event_name":
        return not _EVENT_LABEL.fullmatch(first.cell)
    if lexicon.TIME_WORDS.intersection(words_of(" ".join(names_in(first.cell)))):
        return False
    if re.fullmatch(r"[\d.,]+", text.cell) and text.parameter.type is not TYPED:
        # A number goes on only with a group of digits, as 1 250 does.
        return len(first.cell) == 3 and first.cell.isdecimal()
    return _ENDS_IN_WORD.search(text.cell) is not None


def _is_cut_at_comma(step: Step, text: Argument, first: Argument, line: str) -> bool:
    if f"{step.cells[text.position]}, " in line:
        # A sentence has a space after its comma, and so has a row that was typed with one after every comma.
        return f"{step.keyword}, " not in line
    digits = _MORE_DIGITS.fullmatch(first.cell)
    return bool(digits and _ENDS_IN_WHOLE_NUMBER.search(text.cell)) and first.cell not in _USUAL_TIMEOUTS


def _warning_without_text(step: Step, first: Argument) -> str:
    divider, name = "a comma" if step.escapes else "a space", _name_of(first)
    return (
        f"the text ends at {divider}, and what follows is taken as {name}. "
        f"If it belongs to the text, put the text in double quotes. If not, write {name}= before it."
    )


def _warning(step: Step, text: Argument, rest: list[Argument], line: str) -> str:
    # Rules and flags seldom end a text, so they stay out of the advice.
    while len(rest) > 1 and rest[-1].parameter.type.choices:
        rest = rest[:-1]
    whole, taken, name = _as_typed(step, [text, *rest], line), rest[0].cell, _name_of(rest[0])
    return (
        f"the text is only '{text.cell}', and {taken} is taken as {name}. "
        f'Write "{whole}" if that is the text, or else {name}={taken}.'
    )


def _name_of(argument: Argument) -> str:
    """`timeout_str` also goes by `timeout`."""
    return argument.parameter.name.removesuffix("_str")


def _may_be_secret(step: Step, call: Call) -> bool:
    return MASK in shown_cells(step) or (len(call.arguments) > 2 and is_secret_name(call.arguments[0].cell))
