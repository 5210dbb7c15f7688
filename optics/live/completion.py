"""What is offered while a line is typed, and the hint under it."""

import contextlib
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from optics.agent.screen_listing import ScreenListing
from optics.errors import OpticsError
from optics.keywords.declaration import AREA_DEFAULTS, Keyword, Parameter
from optics.keywords.parameters import ELEMENT, ELEMENTS, MODULE
from optics.keywords.registry import keywords
from optics.live.commands import COMMANDS, as_cell
from optics.live.shell import Shell
from optics.locator import text_locator
from optics.project.steps import split_cells, split_step
from optics.report.lines import printable
from optics.variables import literal
from optics.words import fold, slug

_FRESH_SECONDS = 2
_LONGEST_TEXT = 60
Offer = tuple[str, str]  # What is inserted, and a word about it.


@dataclass(frozen=True)
class CursorPlace:
    """Where in a step the cursor is."""

    keyword: Keyword
    parameter: Parameter | None
    fragment: str  # The cell so far, as typed, without its `name=`.
    is_named: bool


def place_in(line: str) -> CursorPlace | None:
    keyword = keywords().get(slug(split_step(line.partition('"')[0], keywords())[0]))
    head = keyword and re.match(r"\s*" + r"[\s_]+".join(keyword.slug.split("_")) + r"\s", line, re.IGNORECASE)
    if not keyword or not head:
        return None
    rest = line[head.end() :]
    is_in_quotes = len(re.findall(r'(?<!\\)"', rest)) % 2
    start = rest.rfind(" ", 0, rest.rfind('"') if is_in_quotes or rest.endswith('"') else None) + 1
    try:
        earlier, fragment = split_cells(rest[:start]), rest[start:]
    except OpticsError:
        return None
    by_name = {parameter.name: parameter for parameter in keyword.parameters}
    name, equals, value = fragment.partition("=")
    if equals and name in by_name and earlier:
        return CursorPlace(keyword, by_name[name], value, is_named=True)
    position = sum(
        not (place and cell.partition("=")[0] in by_name and "=" in cell) for place, cell in enumerate(earlier)
    )
    following = keyword.parameters[position:] or [each for each in keyword.parameters if each.repeats]
    return CursorPlace(keyword, next(iter(following), None), fragment, is_named=False)


def hint_for(line: str) -> StyleAndTextTuples | None:
    """The signature, with the parameter under the cursor marked."""
    if line.startswith("/"):
        name = line[1:].partition(" ")[0]
        usage = COMMANDS.get(name)
        return [("bold", f" /{name} {usage.arguments}"), ("", f"  {usage.purpose}")] if usage else None
    place = place_in(line) or place_in(f"{line} ")
    if place is None:
        return None
    shown = [each for each in place.keyword.parameters if each.name not in AREA_DEFAULTS or each is place.parameter]
    parts: StyleAndTextTuples = [("", f" {place.keyword.name}")]
    for parameter in shown:
        parts += [("", " "), ("bold underline" if parameter is place.parameter else "", str(parameter))]
    return parts


class LineCompleter(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell, self._live = shell, shell.live
        self._texts: list[Offer] = []
        self.forget_screen()

    def forget_screen(self) -> None:
        self._read_at = time.monotonic() - _FRESH_SECONDS

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor.lstrip()
        if line.startswith("/"):
            yield from self._for_command(line)
        elif self._shell.in_english:
            if variable := re.search(r"\$\{?[\w ]*$", line):
                yield from _matching(variable[0], self._variables())
        elif line or complete_event.completion_requested:
            place = place_in(line)
            names = [(keyword.name, keyword.summary) for keyword in keywords().values()]
            if place:
                yield from _matching(place.fragment, self._for_parameter(place))
            yield from _matching(line, names, inside=not place)

    def _for_command(self, line: str) -> Iterator[Completion]:
        command, space, rest = line.partition(" ")
        project = self._live.project
        if not space:
            return _matching(line, ((f"/{name}", usage.purpose) for name, usage in COMMANDS.items()), inside=False)
        offers: dict[str, list[Offer]] = {
            "/run": [*((name, "test") for name in project.cases), *((name, "module") for name in project.modules)],
            "/help": [(keyword.name, "") for keyword in keywords().values()],
        }
        return _matching(rest, offers.get(command, []))

    def _for_parameter(self, place: CursorPlace) -> Iterator[Offer]:
        kind = place.parameter.type if place.parameter else None
        if place.fragment.startswith("$"):
            yield from self._variables()
            return
        if kind in (ELEMENT, ELEMENTS):
            yield from self._screen_texts()
            yield from self._variables()
        elif kind is MODULE:
            yield from ((as_cell(name), "module") for name in self._live.project.modules)
        elif kind:
            yield from ((choice, "") for choice in kind.choices)
        # Where a value is still needed, what is being typed is that value.
        if not place.is_named and not (place.parameter and place.parameter.default is None):
            optional = (each for each in place.keyword.parameters if each.default is not None)
            yield from ((f"{each.name}=", each.type.label) for each in optional)
            yield "store_as=", "variable"

    def _variables(self) -> list[Offer]:
        return [(f"${{{name}}}", "variable") for name in self._live.session.variables.names()]

    def _screen_texts(self) -> list[Offer]:
        session = self._live.session
        with self._live.driving, contextlib.suppress(OpticsError):
            if time.monotonic() - self._read_at >= _FRESH_SECONDS:
                self._texts = []
                nodes = ScreenListing(session.driver.screen(), session.secrets, most=500).nodes
                fit = (
                    n for n in nodes if 0 < len(n.wording) <= _LONGEST_TEXT and not session.secrets.held_by(n.wording)
                )
                controls_first = sorted(fit, key=lambda node: not node.is_control)
                self._texts = [(as_cell(literal(text_locator(n.wording))), n.role or "text") for n in controls_first]
                self._read_at = time.monotonic()
        return self._texts


def _matching(typed: str, offers: Iterable[Offer], *, inside: bool = True) -> Iterator[Completion]:
    """Those that start with what was typed, then those with a word that does."""

    def plain(text: str) -> str:
        return fold(re.sub(r"""["${}]""", "", text).replace("_", " ")) + " " * text.endswith(" ")

    wanted, unique = plain(typed), dict(reversed(list(offers)))
    fitting = [text for text in reversed(unique) if text != typed and text == printable(text)]
    starting = [text for text in fitting if plain(text).startswith(wanted)]
    holding = [text for text in fitting if inside and f" {wanted}" in plain(text)]
    for text in dict.fromkeys([*starting, *holding]):
        yield Completion(text, -len(typed), display_meta=printable(unique[text]))
