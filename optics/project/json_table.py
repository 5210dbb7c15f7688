"""Reading a JSON data file as a table, one item at a time."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TextIO

from optics.errors import OpticsError, Problem, Source
from optics.project.table import LARGEST_TABLE, DataRow, DataTable, too_large, unreadable

LONGEST_ITEM = 10_000_000
_ONLY_COLUMN = "value"
_PIECE = 256 * 1024
# A value that ends or fails this near the end of the text in hand may only be cut short, as `1.5` is at `1.`.
_NEAR_END = 16
_SPACE = re.compile(r"[ \t\r\n]*")
_WRAPPER = re.compile(r'\{\s*("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")\s*:\s*(?=\[)')


class _NotOnlyAList(Exception):
    """The object that starts with a list has other keys too."""


def json_table(open_text: Callable[[], TextIO], file: str, most_rows: int | None = None) -> DataTable:
    """A list of objects, one object, or an object around one list, as in {"users": [...]}."""
    unwrap = True
    warnings: list[Problem] = []

    def records() -> Iterator[dict[str, Any]]:
        return islice(_JsonText(open_text(), file, warnings).records(unwrap), most_rows)

    def rows() -> Iterator[DataRow]:
        for number, record in enumerate(records(), 1):
            yield DataRow(number, [_cell(record.get(column)) for column in columns])

    try:
        columns = _columns(records(), file)
    except _NotOnlyAList:
        unwrap = False
        columns = _columns(records(), file)
    return DataTable(file, columns, rows, warnings)


def _columns(records: Iterator[dict[str, Any]], file: str) -> list[str]:
    """Every key, since even the last item may bring a new one."""
    latest: dict[str, Any] = {}
    for count, record in enumerate(records, 1):
        latest.update(record)
        if count * len(latest) > LARGEST_TABLE:
            raise too_large(file)
    return list(latest)


def _nested(path: str, item: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _nested(f"{path}.{key}", value)
        else:
            yield f"{path}.{key}", value


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


class _JsonText:
    """Parses a piece of the text at a time, since a whole file takes many times its size once it is parsed."""

    def __init__(self, stream: TextIO, file: str, warnings: list[Problem]) -> None:
        self._stream = stream
        self._warnings = warnings
        # Numbers stay as they are written.
        self._decoder = json.JSONDecoder(
            parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=self._object_of
        )
        self._file = file
        self._text = ""
        self._at = 0
        # The line and column at which `_text` starts.
        self._line = 1
        self._column = 0

    def records(self, unwrap: bool) -> Iterator[dict[str, Any]]:
        try:
            yield from map(self._flattened, self._objects(unwrap))
        except RecursionError:
            raise unreadable("the JSON is nested too deeply. Flatten it.", self._file) from None

    def _flattened(self, item: dict[str, Any]) -> dict[str, Any]:
        """The item's own values, and then those of its nested objects under keys that are joined by dots."""
        if dict not in map(type, item.values()):
            return item
        pairs = [pair for pair in item.items() if not isinstance(pair[1], dict)]
        for key, value in item.items():
            if isinstance(value, dict):
                pairs += _nested(key, value)
        return self._object_of(pairs)

    def _object_of(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        item = dict(pairs)
        if len(item) < len(pairs) and not self._warnings:
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            message = f"an item has two values for '{key}', and only the last is read. Remove one."
            self._warnings.append(Problem(message, Source(self._file, self._place(self._at)[0]), warning=True))
        return item

    def _objects(self, unwrap: bool) -> Iterator[dict[str, Any]]:
        first = self._peek()
        wrapper = _WRAPPER.match(self._text, self._at) if unwrap else None
        if wrapper:
            self._at = wrapper.end()
            yield from self._items(json.loads(wrapper[1]))
            if self._peek() == ",":
                raise _NotOnlyAList
            self._skip("}")
        elif first == "[":
            yield from self._items(_ONLY_COLUMN)
        else:
            yield self._object(_ONLY_COLUMN)
        if self._peek():
            raise self._invalid("Extra data", self._at)

    def _items(self, column: str) -> Iterator[dict[str, Any]]:
        self._skip("[")
        if self._peek() != "]":
            yield self._object(column)
            while self._peek() != "]":
                self._skip(",")
                yield self._object(column)
        self._skip("]")

    def _object(self, column: str) -> dict[str, Any]:
        """Parse the next value. One that is no object becomes the only cell of this column."""
        self._peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                may_be_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _NEAR_END
                if not (may_be_cut and self._read_more()):
                    raise self._invalid(error.msg.removesuffix(" at"), error.pos) from None
            else:
                if end <= len(self._text) - _NEAR_END or not self._read_more():
                    self._at = end
                    return value if isinstance(value, dict) else {column: value}

    def _peek(self) -> str:
        """Skip space, and return the next character, or "" at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _skip(self, sign: str) -> None:
        if self._peek() != sign:
            raise self._invalid(f"Expecting '{sign}'", self._at)
        self._at += 1

    def _read_more(self) -> bool:
        """Drop what is parsed and at least double the rest. Returns False at the end of the file."""
        rest = self._text[self._at :]
        more = self._stream.read(max(_PIECE, min(len(rest), LONGEST_ITEM - len(rest))))
        if not more:
            return False
        self._line, self._column = self._place(self._at)
        if len(rest) >= LONGEST_ITEM:
            message = (
                f"this item is past the limit of {LONGEST_ITEM:,} characters. Keep only the list of rows in the file."
            )
            raise unreadable(message, self._file, self._line)
        self._text = rest + more
        self._at = 0
        return True

    def _place(self, at: int) -> tuple[int, int]:
        line_ends = self._text.count("\n", 0, at)
        if line_ends:
            return self._line + line_ends, at - self._text.rindex("\n", 0, at) - 1
        return self._line, self._column + at

    def _invalid(self, cause: str, at: int) -> OpticsError:
        line, column = self._place(at)
        return unreadable(f"this is not valid JSON: {cause} at column {column + 1}.", self._file, line)
