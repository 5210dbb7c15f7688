"""Elements, `--var` values and stored results, and how `${name}` is replaced by them."""

import json
import re
from collections.abc import Callable, Mapping, Sequence

from optics.errors import Code, OpticsError
from optics.project.entries import unescape
from optics.project.model import ElementValue
from optics.secrets import MARK, Secrets, is_secret_name
from optics.words import did_you_mean

EMPTY = "EMPTY"
PLACEHOLDER = re.compile(r"(\$?)\$\{([^{}]+)\}")
DEEPEST_REFERENCE = 10
LONGEST_VALUE = 10_000_000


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

    def store(self, name: str, *values: object) -> None:
        """Keep a result. Several values are fallbacks for each other, or the items of a loop."""
        self._stored[name] = [as_text(value) for value in values]
        self._overridden.discard(name)
        if is_secret_name(name):
            for value in self._stored[name]:
                self.secrets.add(value)

    def forget(self, name: str) -> None:
        self._stored.pop(name, None)

    def is_stored(self, name: str) -> bool:
        return name in self._stored

    def is_written(self, name: str) -> bool:
        """Whether the user wrote the value, in the project or after `--var`, so that no page or file had a say."""
        return name in self._overridden or self.is_fixed(f"${{{name}}}")

    def is_fixed(self, cell: str, depth: int = 0) -> bool:
        """Whether the cell means the same in every run, because only the project's files decide it."""
        return depth <= DEEPEST_REFERENCE and all(
            name == EMPTY
            or (
                name not in self._stored
                and name in self._elements
                and all(self.is_fixed(value.text, depth + 1) for value in self._elements[name])
            )
            for name in names_in(cell)
        )

    def templates(self, name: str, *, path: bool = False) -> list[str]:
        """A variable's values as cells, before anything in them is substituted."""
        if name in self._stored:
            return [literal(value) for value in self._stored[name]]
        if name not in self._elements:
            fix = did_you_mean(name, self.names()) or " Add it to the elements, or pass it with --var."
            raise OpticsError(Code.BAD_PARAMETER, f"unknown variable '${{{name}}}'.{fix}")
        return [unescape(value.text) if value.escapes and not path else value.text for value in self._elements[name]]

    def values(self, name: str, *, data: bool = True, path: bool = False, depth: int = 0) -> list[str]:
        """All of a variable's values. `data` is false for a locator, which a name like `password` leaves public."""
        if depth > DEEPEST_REFERENCE:
            raise OpticsError(Code.BAD_PARAMETER, f"'${{{name}}}' refers to itself. Give it a value of its own.")
        if name in self._stored:
            values = self._stored[name]
        else:
            cells = self.templates(name, path=path)
            values = [value for cell in cells for value in self.expand(cell, data=data, path=path, depth=depth + 1)]
        if data and is_secret_name(name):
            for value in values:
                self.secrets.add(value)
        return values

    def expand(self, cell: str, *, data: bool = True, path: bool = False, depth: int = 0) -> list[str]:
        """A cell that is exactly `${name}` stands for all its values. Any other has one."""
        if name := whole_name(cell):
            return self.values(name, data=data, path=path, depth=depth)
        text = self.fill(cell.removeprefix(MARK), data=data, path=path, depth=depth)
        if cell.startswith(MARK):
            self.secrets.add(text)
        return [text]

    def fill(
        self,
        text: str,
        escape: Callable[[str], str] = str,
        *,
        data: bool = True,
        path: bool = False,
        depth: int = 0,
    ) -> str:
        """The text with each variable's first value in it, passed through `escape` for the place that it goes to."""

        def first_value(found: re.Match[str]) -> str:
            if found[1]:
                return found[0][1:]
            return escape(next(iter(self.values(found[2].strip(), data=data, path=path, depth=depth)), ""))

        filled = PLACEHOLDER.sub(first_value, text)
        if len(filled) > LONGEST_VALUE:
            raise OpticsError(Code.BAD_PARAMETER, f"a value grew past the limit of {LONGEST_VALUE:,} characters.")
        return filled
