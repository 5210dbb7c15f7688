"""Tab completion for the prompt, and the hint that is shown under it."""

import contextlib
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from optics.agent.screen_listing import ScreenListing
from optics.errors import OpticsError
from optics.keywords.declaration import AREA_DEFAULTS, Keyword, Parameter
from optics.keywords.parameters import ELEMENT, ELEMENTS, MODULE
from optics.keywords.registry import keywords
from optics.live.commands import COMMANDS, as_cell, commands_of
from optics.live.shell import Shell
from optics.locator import text_locator
from optics.project.steps import split_cells, split_step
from optics.report.lines import printable
from optics.variables import literal
from optics.words import fold, slug

_SCREEN_CACHE_SECONDS = 2
_LONGEST_TEXT = 60


class CompletionOffer(NamedTuple):
    text: str  # What is inserted.
    description: str


@dataclass(frozen=True)
class CursorPlace:
    """Where in a step the cursor is."""

    keyword: Keyword
    parameter: Parameter | None
    fragment: str  # The cell so far, as typed, without its `name=`.
    is_named: bool


def place_in(line: str) -> CursorPlace | None:
    """Return where the cursor is, given the line up to it. None until a keyword and a space have been typed."""
    before_quotes, _, _ = line.partition('"')
    keyword_name, _ = split_step(before_quotes, keywords())
    keyword = keywords().get(slug(keyword_name))
    if keyword is None:
        return None
    keyword_pattern = r"[\s_]+".join(keyword.slug.split("_"))
    typed_keyword = re.match(rf"\s*{keyword_pattern}\s", line, re.IGNORECASE)
    if typed_keyword is None:
        return None
    arguments = line[typed_keyword.end() :]
    start = _start_of_last_cell(arguments)
    try:
        earlier_cells = split_cells(arguments[:start])
    except OpticsError:
        return None
    return _place_after(earlier_cells, arguments[start:], keyword)


def _start_of_last_cell(arguments: str) -> int:
    unescaped_quotes = re.findall(r'(?<!\\)"', arguments)
    is_in_quotes = len(unescaped_quotes) % 2 == 1
    end = len(arguments)
    if is_in_quotes or arguments.endswith('"'):
        end = arguments.rfind('"')
    return arguments.rfind(" ", 0, end) + 1


def _place_after(earlier_cells: Sequence[str], fragment: str, keyword: Keyword) -> CursorPlace:
    by_name = {parameter.name: parameter for parameter in keyword.parameters}

    def is_named(cell: str) -> bool:
        name, equals, _ = cell.partition("=")
        return bool(equals) and name in by_name

    # The first cell never counts as named.
    if earlier_cells and is_named(fragment):
        name, _, value = fragment.partition("=")
        return CursorPlace(keyword, by_name[name], value, is_named=True)
    position = len(earlier_cells) - sum(map(is_named, earlier_cells[1:]))
    return CursorPlace(keyword, _parameter_at(position, keyword), fragment, is_named=False)


def _parameter_at(position: int, keyword: Keyword) -> Parameter | None:
    if position < len(keyword.parameters):
        return keyword.parameters[position]
    return next((parameter for parameter in keyword.parameters if parameter.repeats), None)


def hint_for(line: str) -> StyleAndTextTuples | None:
    """Return a command's usage, or a keyword's signature with the parameter under the cursor marked."""
    if line.startswith("/"):
        name, _, _ = line[1:].partition(" ")
        usage = COMMANDS.get(name)
        if usage is None:
            return None
        return [("bold", f" /{name} {usage.arguments}"), ("", f"  {usage.purpose}")]
    place = place_in(line) or place_in(f"{line} ")
    if place is None:
        return None
    parts: StyleAndTextTuples = [("", f" {place.keyword.name}")]
    for parameter in place.keyword.parameters:
        if parameter is place.parameter:
            parts += [("", " "), ("bold underline", str(parameter))]
        elif parameter.name not in AREA_DEFAULTS:
            parts += [("", " "), ("", str(parameter))]
    return parts


class LineCompleter(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._live = shell.live
        self._screen_offers: list[CompletionOffer] = []
        self.forget_screen()

    def forget_screen(self) -> None:
        self._read_at = time.monotonic() - _SCREEN_CACHE_SECONDS

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor.lstrip()
        if line.startswith("/"):
            yield from self._for_command(line)
        elif self._shell.in_english:
            if variable := re.search(r"\$\{?[\w ]*$", line):
                yield from _matching(variable[0], self._variables())
        elif line or complete_event.completion_requested:
            place = place_in(line)
            names = [CompletionOffer(keyword.name, keyword.summary) for keyword in keywords().values()]
            if place:
                yield from _matching(place.fragment, self._for_parameter(place))
            yield from _matching(line, names, any_word=not place)

    def _for_command(self, line: str) -> Iterator[Completion]:
        command, space, argument = line.partition(" ")
        if not space:
            commands = [CompletionOffer(f"/{name}", usage.purpose) for name, usage in commands_of(self._live).items()]
            return _matching(line, commands, any_word=False)
        offers = []
        if command == "/run":
            offers += [CompletionOffer(name, "test") for name in self._live.project.cases]
            offers += [CompletionOffer(name, "module") for name in self._live.project.modules]
        elif command == "/help":
            offers += [CompletionOffer(keyword.name, "") for keyword in keywords().values()]
        return _matching(argument, offers)

    def _for_parameter(self, place: CursorPlace) -> Iterator[CompletionOffer]:
        if place.fragment.startswith("$"):
            yield from self._variables()
            return
        if place.parameter:
            yield from self._values_for(place.parameter)
        # While a required value is missing, what is being typed is that value and not a parameter's name.
        needs_value = place.parameter is not None and place.parameter.default is None
        if place.is_named or needs_value:
            return
        for parameter in place.keyword.parameters:
            if parameter.default is not None:
                yield CompletionOffer(f"{parameter.name}=", parameter.type.label)
        yield CompletionOffer("store_as=", "variable")

    def _values_for(self, parameter: Parameter) -> list[CompletionOffer]:
        if parameter.type in (ELEMENT, ELEMENTS):
            return [*self._screen_texts(), *self._variables()]
        if parameter.type is MODULE:
            return [CompletionOffer(as_cell(name), "module") for name in self._live.project.modules]
        return [CompletionOffer(choice, "") for choice in parameter.type.choices]

    def _variables(self) -> list[CompletionOffer]:
        return [CompletionOffer(f"${{{name}}}", "variable") for name in self._live.session.variables.names()]

    def _screen_texts(self) -> list[CompletionOffer]:
        with self._live.driver_lock, contextlib.suppress(OpticsError):
            if time.monotonic() - self._read_at >= _SCREEN_CACHE_SECONDS:
                # If the screen cannot be read, the old texts must not be offered.
                self._screen_offers = []
                self._screen_offers = self._read_screen_texts()
                self._read_at = time.monotonic()
        return self._screen_offers

    def _read_screen_texts(self) -> list[CompletionOffer]:
        session = self._live.session
        nodes = ScreenListing(session.driver.screen(), session.secrets, most=500).nodes
        offers = []
        controls_first = sorted(nodes, key=lambda node: not node.is_control)
        for node in controls_first:
            if 0 < len(node.wording) <= _LONGEST_TEXT and not session.secrets.held_by(node.wording):
                cell = as_cell(literal(text_locator(node.wording)))
                offers.append(CompletionOffer(cell, node.role or "text"))
        return offers


def _matching(typed: str, offers: Iterable[CompletionOffer], *, any_word: bool = True) -> Iterator[Completion]:
    """Yield the offers that start with `typed`.

    With `any_word`, then yield offers in which a later word starts with it.
    """
    wanted = _comparable(typed)
    descriptions = _descriptions_by_text(offers)
    candidates = [text for text in descriptions if text != typed and text == printable(text)]
    matches = [text for text in candidates if _comparable(text).startswith(wanted)]
    if any_word:
        matches += [text for text in candidates if f" {wanted}" in _comparable(text)]
    for text in dict.fromkeys(matches):
        yield Completion(text, -len(typed), display_meta=printable(descriptions[text]))


def _descriptions_by_text(offers: Iterable[CompletionOffer]) -> dict[str, str]:
    """Drop duplicates. A text that is offered twice keeps its first description, and its last place in the order."""
    descriptions: dict[str, str] = {}
    for offer in offers:
        description = descriptions.pop(offer.text, offer.description)
        descriptions[offer.text] = description
    return descriptions


def _comparable(text: str) -> str:
    """Return the text folded, and without quotes, underscores or a variable's signs. A final space is kept."""
    bare = re.sub(r"""["${}]""", "", text).replace("_", " ")
    if text.endswith(" "):
        return fold(bare) + " "
    return fold(bare)
