"""Variables (elements, `--var` values and stored results), and substituting them for `${name}`."""

import contextlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain

from optics.errors import Code, OpticsError
from optics.project.entries import unescape
from optics.project.model import ElementValue
from optics.secrets import MARK, Secrets
from optics.words import did_you_mean

EMPTY = "EMPTY"
# `$${name}` is escaped: it stands for the literal text `${name}`.
PLACEHOLDER = re.compile(r"(?P<escape>\$?)\$\{(?P<name>[^{}]+)\}")
DEEPEST_REFERENCE = 100  # For code that follows references by recursion. `Variables` has no such limit.
LONGEST_VALUE = 10_000_000
_LONGEST_SHOWN_CYCLE = 8
_MOST_SHARED_TEXTS = 10_000

ValuesOf = Callable[[str], list[str]]


class UnknownVariable(OpticsError):
    """A `${name}` that nothing has defined."""


class DataRows(list[str]):
    """A variable's values when they are rows of data. A check must hold for every row, but for only one fallback."""


def names_in(cell: str) -> list[str]:
    """Return the name of each `${name}` in the cell, leaving out escaped ones."""
    return [found["name"].strip() for found in PLACEHOLDER.finditer(cell) if not found["escape"]]


def whole_name(cell: str) -> str | None:
    """Return the name if the cell is exactly `${name}`, and otherwise None."""
    found = PLACEHOLDER.fullmatch(cell)
    if not found or found["escape"]:
        return None
    return found["name"].strip()


def literal(text: str) -> str:
    """Return a cell that stands for exactly this text, with each `${name}` escaped."""
    return re.sub(r"\$\{[^{}]+\}", lambda found: f"${found[0]}", text)


def as_text(value: object) -> str:
    """Return a keyword's result as the text that a variable holds."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if value is None:
        return ""
    return json.dumps(value, ensure_ascii=False, default=str)


class Variables:
    """The variables of a session.

    An element may refer to other variables. A stored value came from a page or a file, so it is never expanded.
    """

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
                    secrets.unmark(_unescaped(element))

    def __contains__(self, name: str) -> bool:
        return name in self._stored or name in self._elements

    def names(self) -> list[str]:
        return [name for name in {**self._elements, **self._stored} if name != EMPTY]

    def store(self, name: str, *values: object, rows: bool = False) -> None:
        """Keep a result. Several values are fallbacks for each other, unless they are `rows` of data."""
        if rows:
            self.store_rows(name, values)
        else:
            self._keep(name, [as_text(value) for value in values])

    def store_rows(self, name: str, values: Iterable[object]) -> list[str]:
        """Keep a value for each row of data, and return their texts."""
        # Rows repeat their values, and each copy of a short text takes 60 bytes.
        shared = lru_cache(maxsize=_MOST_SHARED_TEXTS, typed=True)(lambda text: text)
        texts = DataRows(map(shared, map(as_text, values)))
        self._keep(name, texts if len(texts) > 1 else list(texts))
        return texts

    def _keep(self, name: str, texts: list[str]) -> None:
        self._stored[name] = texts
        self._overridden.discard(name)
        for text in texts:
            self.secrets.add_named(name, text)

    @contextlib.contextmanager
    def temporarily(self, values: Mapping[str, str]) -> Iterator[None]:
        """Store these values, and afterwards give their names what they had before, even if a step has set them."""
        stored = {name: self._stored[name] for name in values if name in self._stored}
        overridden = self._overridden.intersection(values)
        try:
            for name, value in values.items():
                self.store(name, value)
            yield
        finally:
            for name in values:
                self.forget(name)
            self._stored.update(stored)
            self._overridden.update(overridden)

    def forget(self, name: str) -> None:
        self._stored.pop(name, None)

    def is_stored(self, name: str) -> bool:
        return name in self._stored

    def is_written(self, name: str) -> bool:
        """Whether the user wrote the value, in the project or after `--var`, so that no page or file affects it."""
        return name in self._overridden or self.is_fixed(f"${{{name}}}")

    def is_fixed(self, cell: str) -> bool:
        """Whether the cell means the same in every run, because only the project's files decide it."""
        try:
            names = self._dependency_order(names_in(cell))
        except OpticsError:
            return False
        return all(name == EMPTY or (name in self._elements and name not in self._stored) for name in names)

    def used_by(self, cell: str) -> list[str]:
        """Return the variables that a cell uses, directly or through elements."""
        with contextlib.suppress(OpticsError):
            return self._dependency_order(names_in(cell))
        return names_in(cell)

    def rows_used_by(self, cell: str) -> str | None:
        """Return the name of a variable that the cell uses and that holds differing rows of data, or None."""
        for name in self.used_by(cell):
            values = self._stored.get(name)
            if isinstance(values, DataRows) and any(value != values[0] for value in values):
                return name
        return None

    def templates(self, name: str, *, path: bool = False) -> list[str]:
        """Return a variable's values as cells, with nothing substituted. With `path`, backslashes are not escapes."""
        if name in self._stored:
            return [literal(value) for value in self._stored[name]]
        if name not in self._elements:
            fix = did_you_mean(name, self.names()) or " Add it to the elements, or pass it with --var."
            raise UnknownVariable(Code.BAD_PARAMETER, f"unknown variable '${{{name}}}'.{fix}")
        if path:
            return [value.text for value in self._elements[name]]
        return [_unescaped(value) for value in self._elements[name]]

    def values(self, name: str, *, data: bool = True, path: bool = False) -> list[str]:
        """Return all of a variable's values, fully substituted.

        Values under a name like `password` become secrets, unless `data` is false, as it is for a locator.
        """
        resolved: dict[str, list[str]] = {}
        for variable in self._dependency_order([name], path=path):
            if variable in self._stored:
                resolved[variable] = self._stored[variable]
            else:
                cells = self.templates(variable, path=path)
                resolved[variable] = _joined([self._expand(cell, resolved.__getitem__) for cell in cells])
            if data:
                for value in resolved[variable]:
                    self.secrets.add_named(variable, value)
        return resolved[name]

    def expand(self, cell: str, *, data: bool = True, path: bool = False) -> list[str]:
        """Return a cell's values.

        A cell that is exactly `${name}` has all the variable's values, and other cells one.
        """
        return self._expand(cell, partial(self.values, data=data, path=path))

    def fill(self, text: str, escape: Callable[[str], str] = str, *, data: bool = True, path: bool = False) -> str:
        """Replace each `${name}` with the variable's first value, passed through `escape`."""
        return _fill(text, escape, partial(self.values, data=data, path=path))

    def _expand(self, cell: str, values_of: ValuesOf) -> list[str]:
        if name := whole_name(cell):
            return values_of(name)
        text = _fill(cell.removeprefix(MARK), str, values_of)
        if cell.startswith(MARK):
            self.secrets.add(text)
        return [text]

    def _dependency_order(self, names: list[str], *, path: bool = False) -> list[str]:
        """Return these variables and all that they refer to, with dependencies first. Raises for a cycle."""
        done: dict[str, None] = {}  # An ordered set.
        # A depth-first search without recursion, since a chain may be deeper than Python's stack allows.
        # Each variable being visited has the references that are left to follow. None is the starting point.
        stack: dict[str | None, Iterator[str]] = {None: iter(names)}
        while stack:
            current = next(reversed(stack))
            reference = next(stack[current], None)
            if reference is None:
                stack.popitem()
                if current is not None:
                    done[current] = None
            elif reference in stack:
                raise _cycle_error([name for name in stack if name is not None], reference)
            elif reference not in done:
                stack[reference] = self._references(reference, path)
        return list(done)

    def _references(self, name: str, path: bool) -> Iterator[str]:
        if name in self._elements and name not in self._stored:
            for cell in self.templates(name, path=path):
                yield from names_in(cell)


def _unescaped(value: ElementValue) -> str:
    return unescape(value.text) if value.escapes else value.text


def _fill(text: str, escape: Callable[[str], str], values_of: ValuesOf) -> str:
    def first_value(found: re.Match[str]) -> str:
        if found["escape"]:
            return found[0].removeprefix("$")
        values = values_of(found["name"].strip())
        return escape(values[0] if values else "")

    filled = PLACEHOLDER.sub(first_value, text)
    _check_length(len(filled))
    return filled


def _joined(fallbacks: list[list[str]]) -> list[str]:
    """Join the values of an element's fallbacks into one list."""
    # The list is not copied, so an element whose only value is `${rows}` keeps the DataRows type of `rows`.
    if len(fallbacks) == 1:
        return fallbacks[0]
    # Measured before the list is built, since it may be huge.
    _check_length(sum(len(value) + 1 for value in chain.from_iterable(fallbacks)))
    return list(chain.from_iterable(fallbacks))


def _check_length(length: int) -> None:
    if length > LONGEST_VALUE:
        raise OpticsError(Code.BAD_PARAMETER, f"a value grew past the limit of {LONGEST_VALUE:,} characters.")


def _cycle_error(visiting: list[str], repeated: str) -> OpticsError:
    names = [*visiting[visiting.index(repeated) :], repeated]
    cycle = [f"${{{name}}}" for name in names]
    if len(cycle) == 2:
        return OpticsError(Code.BAD_PARAMETER, f"'{cycle[0]}' refers to itself. Give it a value of its own.")
    if len(cycle) > _LONGEST_SHOWN_CYCLE:
        cycle[_LONGEST_SHOWN_CYCLE - 2 : -2] = ["..."]
    message = f"'{cycle[0]}' refers to itself: {' -> '.join(cycle)}. Give one of them a value of its own."
    return OpticsError(Code.BAD_PARAMETER, message)
