"""A user's file as text, and the way back to the same bytes."""

import codecs
import hashlib
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from optics.errors import Code, OpticsError, Problem, Source

MEGABYTE = 1024 * 1024
LARGEST_SUITE_FILE = 10 * MEGABYTE
LARGEST_DATA_FILE = 50 * MEGABYTE


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""

    def encode(self) -> bytes:
        try:
            return self.byte_order_mark + self.text.encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            message = (
                f"the file's encoding, {self.encoding}, cannot hold {character!r}. Save it as UTF-8 and try again."
            )
            raise OpticsError(Code.UNPARSABLE, message, Source(self.name)) from None


def read_bytes(path: Path, name: str, limit: int) -> bytes:
    if not path.is_file():
        raise OpticsError(Code.MISSING, "there is no such file.", Source(name))
    try:
        if path.stat().st_size > limit:
            message = f"the file is larger than the limit of {limit // MEGABYTE} MB. Split it into several."
            raise OpticsError(Code.UNPARSABLE, message, Source(name))
        return path.read_bytes()
    except OSError as error:
        raise OpticsError(Code.MISSING, f"the file cannot be read: {error.strerror}.", Source(name)) from None


def decode(data: bytes, name: str) -> TextFile:
    from bs4 import UnicodeDammit

    # The library takes an empty text for one that it failed to decode.
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):
        return TextFile(name, "")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text and "\0" in text:
        source = Source(name, text.count("\n", 0, text.index("\0")) + 1)
        raise OpticsError(Code.UNPARSABLE, "the file holds NUL characters. Save it as UTF-8, without them.", source)
    if text is None or decoded.contains_replacement_characters:
        raise OpticsError(Code.UNPARSABLE, "this is not text in a known encoding. Save it as UTF-8.", Source(name))
    mark = data[: len(data) - len(decoded.detector.markup)]
    return TextFile(name, text, decoded.original_encoding or "utf-8", mark)


def read_text(path: Path, name: str | None = None) -> str:
    """The text of a data file. `name` is what errors call it."""
    name = name or path.name
    return decode(read_bytes(path, name, LARGEST_DATA_FILE), name).text


def composed(text: str) -> str:
    """The text with each accent and its letter as one character, however the keyboard or the system stored them."""
    return unicodedata.normalize("NFC", text)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def problem_of(error: OpticsError, *, warning: bool = False) -> Problem:
    return Problem(error.message, error.source, error.code, warning)
