"""Warnings about a text that a space, a comma or a comment has cut short.

In `Assert Presence Order 42`, the 42 happens to be a valid timeout, so the step runs and looks only for `Order`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from optics import lexicon
from optics.keywords.binding import shown_cells
from optics.keywords.call import Argument, Call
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
    """Yields a warning if the step's text seems to be cut short."""
    text = _last_text(call)
    if text is None or not _may_be_words(text, call):
        return
    line = names.lines.at(step.source)
    rest = _adjoining_arguments(step, call, text, line)
    if rest and _is_cut(step, text, rest, line):
        if text.cell in names.typed_texts or _may_be_secret(step, call):
            yield _warning_without_text(step, rest[0])
        else:
            yield _warning(step, text, rest, line)
    elif _is_cut_by_comment(step, text, line):
        yield (
            "YAML drops all from ' #' on as a comment. If that is part of the text, "
            "quote both the text and the whole step, as in 'Assert Presence \"Order # 42\"'."
        )


def _last_text(call: Call) -> Argument | None:
    """The last argument that a check looks for, or that a step types."""
    kinds = (ELEMENT, ELEMENTS, ALTERNATIVES) if call.keyword.group is Group.CHECK else (TYPED,)
    texts = [argument for argument in call.arguments if argument.parameter.type in kinds]
    return max(texts, key=lambda argument: argument.position, default=None)


def _may_be_words(text: Argument, call: Call) -> bool:
    """Whether it may be wording, and is not a selector, an address or a variable."""
    if text.parameter.type in (ELEMENT, ELEMENTS):
        ends_in_variable = whole_name(text.cell.rpartition("|")[2])
        return not ends_in_variable and parse_locator(text.cell).kind in _WORDED_KINDS
    return Trait.CHECKS_ADDRESS not in call.keyword.traits and not whole_name(text.cell)


def _adjoining_arguments(step: Step, call: Call, text: Argument, line: str) -> list[Argument]:
    """The unnamed, optional arguments that follow the text with no quote or empty cell between."""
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
    """The part of the line that holds these arguments with only separators between them. Empty if there is none."""
    between = ", *" if step.escapes else r"\s+"
    cells = [re.escape(step.cells[argument.position]) for argument in arguments]
    found = re.search(between.join(cells), line)
    return found[0] if found else ""


def _is_cut(step: Step, text: Argument, rest: list[Argument], line: str) -> bool:
    names = [argument.parameter.name for argument in rest]
    # A `rule` after `a|b`, or all four sides of an area, shows that the user gives parameters by position on purpose.
    if ("|" in text.cell and "rule" in names) or "aoi_height" in names:
        return False
    if step.escapes:
        return _is_cut_at_comma(step, text, rest[0], line)
    return _is_cut_at_space(text, rest[0])


def _is_cut_by_comment(step: Step, text: Argument, line: str) -> bool:
    if step.escapes:
        return False
    return re.search(re.escape(step.cells[text.position]) + _NUMBER_IN_COMMENT, line) is not None


def _is_cut_at_space(text: Argument, first: Argument) -> bool:
    if first.parameter.name == "event_name":
        return not _EVENT_LABEL.fullmatch(first.cell)
    # A variable such as ${timeout} is meant as a parameter of its own.
    variable_words = words_of(" ".join(names_in(first.cell)))
    if lexicon.TIME_WORDS.intersection(variable_words):
        return False
    if re.fullmatch(r"[\d.,]+", text.cell) and text.parameter.type is not TYPED:
        # A number counts as cut only if three digits follow it, as in 1 250.
        return len(first.cell) == 3 and first.cell.isdecimal()
    return _ENDS_IN_WORD.search(text.cell) is not None


def _is_cut_at_comma(step: Step, text: Argument, first: Argument, line: str) -> bool:
    if f"{step.cells[text.position]}, " in line:
        # A space after the comma suggests a sentence, unless the row also has one after its keyword's comma.
        return f"{step.keyword}, " not in line
    # Otherwise only a number such as 1,250 is taken to be cut.
    if first.cell in _USUAL_TIMEOUTS:
        return False
    return bool(_ENDS_IN_WHOLE_NUMBER.search(text.cell) and _MORE_DIGITS.fullmatch(first.cell))


def _warning_without_text(step: Step, first: Argument) -> str:
    divider = "a comma" if step.escapes else "a space"
    name = _name_of(first)
    return (
        f"the text ends at {divider}, and what follows is taken as {name}. "
        f"If it belongs to the text, put the text in double quotes. If not, write {name}= before it."
    )


def _warning(step: Step, text: Argument, rest: list[Argument], line: str) -> str:
    # Rules and flags seldom end a text, so they stay out of the advice.
    while len(rest) > 1 and rest[-1].parameter.type.choices:
        rest = rest[:-1]
    whole = _as_typed(step, [text, *rest], line)
    taken = rest[0].cell
    name = _name_of(rest[0])
    return (
        f"the text is only '{text.cell}', and {taken} is taken as {name}. "
        f'Write "{whole}" if that is the text, or else {name}={taken}.'
    )


def _name_of(argument: Argument) -> str:
    """The parameter's name as users write it: `timeout` for `timeout_str`."""
    return argument.parameter.name.removesuffix("_str")


def _may_be_secret(step: Step, call: Call) -> bool:
    if MASK in shown_cells(step):
        return True
    return len(call.arguments) > 2 and is_secret_name(call.arguments[0].cell)
