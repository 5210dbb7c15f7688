"""Elements, `--var` values and stored results, and how `${name}` is replaced by them."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from optics.errors import Code, OpticsError
from optics.project.entries import unescape
from optics.project.model import ElementValue
from optics.secrets import MARK, Secrets
from optics.words import did_you_mean

EMPTY = "EMPTY"
PLACEHOLDER = re.compile(r"(\$?)\$\{([^{}]+)\}")
DEEPEST_REFERENCE = 100  # For code that follows references by recursion. `Variables` has no such limit.
LONGEST_VALUE = 10_000_000
_LONGEST_SHOWN_CYCLE = 8

ValuesOf = Callable[[str], list[str]]


class UnknownVariable(OpticsError):
    """A `${name}` that nothing has defined."""


class DataRows(list[str]):
    """Several rows of data. Each of them counts, whereas any one of an element's fallback values will do."""


class DottedNumber(str):
    """A cell such as `1.250`, from a file in which its dot may group thousands."""


def names_in(cell: str) -> list[str]:
    return [found[2].strip() for found in PLACEHOLDER.finditer(cell) if not found[1]]


def whole_name(cell: str) -> str | None:
    """The name, when the cell is exactly `${name}`."""
    found = PLACEHOLDER.fullmatch(cell)
    return found[2].strip() if found and not found[1] else None


def literal(text: str) -> str:
    """A cell that stands for exactly this text, with nothing substituted."""
    return re.sub(r"\$\{[^{}]+\}", lambda found: f"${found[0]}", text)


def as_text(value: object) -> str:
    """A keyword's result as a variable holds it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)


class Variables:
    """An element may refer to other variables. A stored value came from a page or a file, so it is only data."""

    def __init__(
        self,
        elements: Mapping[str, Sequence[ElementValue]],
        secrets: Secrets,
        overrides: Mapping[str, str] | None = None,
    ) -> None:
        self.secrets = secrets
        self._elements = elements
        self._stored: dict[str, list[str]] = {EMPTY: [""]}
        self._overridden = set(overrides or ())
        for name, value in (overrides or {}).items():
            self._stored[name] = [secrets.unmark(value)]
        for values in elements.values():
            for element in values:
                if element.text.startswith(MARK) and not names_in(element.text):
                    secrets.unmark(unescape(element.text) if element.escapes else element.text)

    def __contains__(self, name: str) -> bool:
        return name in self._stored or name in self._elements

    def names(self) -> list[str]:
        return [name for name in {**self._elements, **self._stored} if name != EMPTY]

    def store(self, name: str, *values: object, rows: bool = False) -> None:
        """Keep a result. Several values are fallbacks for each other, unless they are `rows` of data."""
        texts = [as_text(value) for value in values]
        self._stored[name] = DataRows(texts) if rows and len(texts) > 1 else texts
        self._overridden.discard(name)
        for text in texts:
            self.secrets.add_named(name, text)

    def forget(self, name: str) -> None:
        self._stored.pop(name, None)

    def is_stored(self, name: str) -> bool:
        return name in self._stored

    def is_written(self, name: str) -> bool:
        """Whether the user wrote the value, in the project or after `--var`, so that no page or file had a say."""
        return name in self._overridden or self.is_fixed(f"${{{name}}}")

    def is_fixed(self, cell: str) -> bool:
        """Whether the cell means the same in every run, because only the project's files decide it."""
        try:
            names = self._in_order(names_in(cell))
        except OpticsError:
            return False
        return all(name == EMPTY or (name in self._elements and name not in self._stored) for name in names)

    def behind(self, cell: str) -> list[str]:
        """The variables that a cell uses, itself or through elements."""
        with contextlib.suppress(OpticsError):
            return self._in_order(names_in(cell))
        return names_in(cell)

    def rows_behind(self, cell: str) -> str | None:
        """The name of a variable that the cell uses, whose rows of data are not all the same."""
        for name in self.behind(cell):
            values = self._stored.get(name)
            if isinstance(values, DataRows) and len(set(values)) > 1:
                return name
        return None

    def templates(self, name: str, *, path: bool = False) -> list[str]:
        """A variable's values as cells, before anything in them is substituted."""
        if name in self._stored:
            return [literal(value) for value in self._stored[name]]
        if name not in self._elements:
            fix = did_you_mean(name, self.names()) or " Add it to the elements, or pass it with --var."
            raise UnknownVariable(Code.BAD_PARAMETER, f"unknown variable '${{{name}}}'.{fix}")
        return [unescape(value.text) if value.escapes and not path else value.text for value in self._elements[name]]

    def values(self, name: str, *, data: bool = True, path: bool = False) -> list[str]:
        """All of a variable's values. `data` is false for a locator, which a name like `password` leaves public."""
        known: dict[str, list[str]] = {}
        for each in self._in_order([name], path=path):
            if each in self._stored:
                known[each] = self._stored[each]
            else:
                known[each] = _joined(
                    [self._expand(cell, known.__getitem__) for cell in self.templates(each, path=path)]
                )
            for value in known[each] if data else ():
                self.secrets.add_named(each, value)
        return known[name]

    def expand(self, cell: str, *, data: bool = True, path: bool = False) -> list[str]:
        """A cell that is exactly `${name}` stands for all its values. Any other has one."""
        return self._expand(cell, partial(self.values, data=data, path=path))

    def fill(self, text: str, escape: Callable[[str], str] = str, *, data: bool = True, path: bool = False) -> str:
        """The text with each variable's first value in it, passed through `escape` for the place that it goes to."""
        return _fill(text, escape, partial(self.values, data=data, path=path))

    def _expand(self, cell: str, values_of: ValuesOf) -> list[str]:
        if name := whole_name(cell):
            return values_of(name)
        text = _fill(cell.removeprefix(MARK), str, values_of)
        if cell.startswith(MARK):
            self.secrets.add(text)
        return [text]

    def _in_order(self, names: list[str], *, path: bool = False) -> list[str]:
        """These variables and all that they refer to, each after those that it needs. Raises for a cycle."""
        done: dict[str, None] = {}
        # With a stack of its own, since a chain may be longer than Python's.
        trail: dict[str | None, Iterator[str]] = {None: iter(names)}
        while trail:
            current = next(reversed(trail))
            inner = next(trail[current], None)
            if inner is None:
                trail.popitem()
                if current is not None:
                    done[current] = None
            elif inner in trail:
                raise _cycle([name for name in trail if name is not None], inner)
            elif inner not in done:
                trail[inner] = self._references(inner, path)
        return list(done)

    def _references(self, name: str, path: bool) -> Iterator[str]:
        if name in self._elements and name not in self._stored:
            for cell in self.templates(name, path=path):
                yield from names_in(cell)


def _fill(text: str, escape: Callable[[str], str], values_of: ValuesOf) -> str:
    def first_value(found: re.Match[str]) -> str:
        if found[1]:
            return found[0][1:]
        return escape(next(iter(values_of(found[2].strip())), ""))

    filled = PLACEHOLDER.sub(first_value, text)
    _refuse_longer(len(filled))
    return filled


def _joined(fallbacks: list[list[str]]) -> list[str]:
    """An element that only stands for another variable keeps that one's rows as rows."""
    if len(fallbacks) == 1:
        return fallbacks[0]
    _refuse_longer(sum(len(value) + 1 for values in fallbacks for value in values))
    return [value for values in fallbacks for value in values]


def _refuse_longer(length: int) -> None:
    if length > LONGEST_VALUE:
        raise OpticsError(Code.BAD_PARAMETER, f"a value grew past the limit of {LONGEST_VALUE:,} characters.")


def _cycle(trail: list[str], repeated: str) -> OpticsError:
    ring = [f"${{{name}}}" for name in (*trail[trail.index(repeated) :], repeated)]
    if len(ring) == 2:
        return OpticsError(Code.BAD_PARAMETER, f"'{ring[0]}' refers to itself. Give it a value of its own.")
    if len(ring) > _LONGEST_SHOWN_CYCLE:
        ring[_LONGEST_SHOWN_CYCLE - 2 : -2] = ["..."]
    message = f"'{ring[0]}' refers to itself: {' -> '.join(ring)}. Give one of them a value of its own."
    return OpticsError(Code.BAD_PARAMETER, message)
