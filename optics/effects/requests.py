"""`RequestPattern`: what is stored of a request, and whether another request is the same."""

import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from optics import lexicon
from optics.drivers.network import READING_METHODS, Carrier, SentRequest
from optics.effects.addresses import (
    OTHER_PORT,
    OWN_ORIGIN,
    Redact,
    host_pattern,
    is_same_host,
    name_pattern,
    without_ids,
)
from optics.effects.addresses import path_pattern as pattern_of_path
from optics.effects.contents import HEADER_COMMAND, contents_of, last_word
from optics.words import fold, words_of

_MOST_FIELDS = 60
_FEW_FIELDS = 3
_INCIDENTAL_FIELD = re.compile(lexicon.INCIDENTAL_FIELD_PATTERN, re.IGNORECASE)
_DECIMAL = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_PLAIN_WORD = re.compile(r"[a-z]{2,15}(?:[A-Z_.:-][a-z]{1,15}){0,3}")
_RECORD_FIELD = re.compile(r"(?:^|[._\[])(?:id|pk|sku)\]?$|[a-z]Id$")


def checksum(text: str) -> str:
    """Short enough that it cannot give the text back."""
    return f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


@dataclass(frozen=True, order=True)
class RequestPattern:
    """The fields are the stored format."""

    method: str = field(metadata={"public": True})
    path: str
    host: str = OWN_ORIGIN
    operation: str = ""  # GraphQL's.
    fields: tuple[str, ...] = ()  # Their names.
    # The fields that say what is to be done, such as the button that sent a form, each with its value's checksum.
    choices: tuple[tuple[str, str], ...] = ()
    writes: bool = False
    navigates: bool = False
    tracks: bool = False  # It only tells of what the user did, so every control may send it.
    repeats: bool = False  # The action sent it for more than one record.
    is_late: bool = False  # It came so long after the action that a test may end before it.
    record: str = field(default="", metadata={"public": True})  # A checksum of the ids in it when it was first seen.

    def __str__(self) -> str:
        host = self.host.strip(OTHER_PORT)
        return " ".join(filter(None, [self.method, host + self.path, self.operation]))

    def fits(self, request: "ReadRequest") -> bool:
        same_address = self.path == request.path and is_same_host(self.host, request.host)
        if not same_address or (self.method, self.operation) != (request.method, request.operation):
            return False
        if self.tracks and self.host not in (OWN_ORIGIN, OTHER_PORT):
            return True
        # A link may gain a parameter, such as where it came from. A write with another field does something else.
        has_fields = self.fields == request.fields if self.writes else set(self.fields) <= set(request.fields)
        if not has_fields or not request.commands.keys() <= set(self.fields):
            return False
        return all(request.checksum_of(name) == value for name, value in self.choices)


class ReadRequest:
    """A request of this run, read for comparing."""

    def __init__(self, sent: SentRequest, page_url: str, redact: Redact) -> None:
        """`page_url` is the address of the page on which the action was taken."""
        self.sent = sent
        self._redact = redact
        contents = contents_of(sent)
        self._values = {name_pattern(name, redact): value for name, value in contents.values.items()}
        self._items = {name: value for name, value in contents.items.items() if name.partition(".")[0] in self._values}
        override = self._values.pop("_method", "") or sent.method_override
        self.method = override.upper() if override.isalpha() and sent.method == "POST" else sent.method
        self.path = pattern_of_path(urlsplit(sent.url).path, redact)
        self.host = host_pattern(sent.url, page_url)
        self.operation = name_pattern(contents.operation.replace(", ", "."), redact) if contents.operation else ""
        self.writes = sent.method not in READING_METHODS and not contents.only_reads
        self.navigates = sent.carrier is Carrier.NAVIGATION
        names = [name for name in self._values if not _INCIDENTAL_FIELD.search(name)]
        self.fields = tuple(sorted(names)[:_MOST_FIELDS])

    def __str__(self) -> str:
        return str(self.pattern())

    @property
    def kind(self) -> tuple[object, ...]:
        """Equal for two requests that differ only in their values."""
        return self.method, urlsplit(self.sent.url).netloc, self.path, self.operation, self.fields, *self._commands

    @property
    def _commands(self) -> list[str]:
        return [self.checksum_of(name) for name in self.commands]

    @property
    def commands(self) -> dict[str, str]:
        """The fields that name an action, as `action=delete` does."""
        return {name: self._values[name] for name in self.fields if last_word(name) in lexicon.COMMAND_FIELDS}

    @property
    def words(self) -> frozenset[tuple[str, str]]:
        """The fields whose value is a plain word, and so may name an action under any field's name."""
        values = ((name, self._values[name]) for name in self.fields)
        return frozenset((name, value) for name, value in values if _PLAIN_WORD.fullmatch(self._redact(value)))

    @property
    def record_ids(self) -> list[str]:
        """The numbers and codes by which it names a record."""
        in_path = [part for part in urlsplit(self.sent.url).path.split("/") if part not in self.path.split("/")]
        in_fields = [value for name, value in sorted(self._values.items()) if _RECORD_FIELD.search(name)]
        return [part for part in (*in_path, *in_fields) if part]

    @property
    def record(self) -> str:
        return checksum(self._redact(" ".join(self.record_ids))) if self.record_ids else ""

    @property
    def tracks(self) -> bool:
        is_elsewhere = self.host not in (OWN_ORIGIN, OTHER_PORT)
        if is_elsewhere and self.sent.carrier is Carrier.BEACON:
            return True
        # `PATCH /shipments/7/tracking` is the app's own work.
        if self.method not in ("GET", "POST") or (not is_elsewhere and "*" in self.path):
            return False
        return not self.navigates and not lexicon.TRACKING_WORDS.isdisjoint(words_of(f"{self.host} {self.path}"))

    def fields_holding(self, text: str) -> tuple[str, ...]:
        """The fields whose whole value is this text, in any case."""
        values = self._values | self._items
        return tuple(sorted(name for name, value in values.items() if _is_same_value(value, text)))

    def checksum_of(self, name: str) -> str:
        value = self._redact(self._values.get(name, ""))
        # Next.js names an action by a digest. In a field, such a value is a record's id.
        return checksum(value if name == HEADER_COMMAND else re.sub(r"\d{3,}", "", without_ids(value)))

    def pattern(self, pressed_name: str | None = None, choosing_fields: Collection[str] = ()) -> RequestPattern:
        """`pressed_name` is what a pressed control said. `choosing_fields` are known to say what is to be done."""
        chosen = [name for name in self.fields if name in choosing_fields or self._is_choice(name, pressed_name)]
        is_known_by_address = self.tracks and self.host not in (OWN_ORIGIN, OTHER_PORT)
        return RequestPattern(
            method=self.method,
            path=self.path,
            host=self.host,
            operation=self.operation,
            fields=() if is_known_by_address else self.fields,
            choices=() if is_known_by_address else tuple((name, self.checksum_of(name)) for name in chosen),
            writes=self.writes,
            navigates=self.navigates,
            tracks=self.tracks,
            record=self.record,
        )

    def _is_choice(self, name: str, pressed_name: str | None) -> bool:
        if name in self.commands:
            return True
        if pressed_name is None:
            # What is typed or chosen is the step's data.
            return False
        value = self._values[name]
        if self.navigates and not self.writes and self._redact(value).isalpha():
            # `?tab=invoices` is another page than `?tab=orders`.
            return True
        words = words_of(value)
        if words and all(map(str.isalpha, words)) and set(words) <= set(words_of(pressed_name)):
            return True
        # In a whole record a state is data. Sent alone, it is what the control does.
        is_state = last_word(name) in lexicon.STATE_FIELDS or value in ("true", "false")
        return is_state and len(self.fields) <= _FEW_FIELDS


def _is_same_value(value: str, text: str) -> bool:
    # A number field sends `4.50` as 4.5.
    if _DECIMAL.fullmatch(value) and _DECIMAL.fullmatch(text):
        return float(value) == float(text)
    return bool(text) and fold(value) == fold(text)
