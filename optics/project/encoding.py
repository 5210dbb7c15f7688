"""Decoding a user's file, and encoding it back to the same bytes."""

import codecs
import hashlib
import io
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from optics.errors import Code, OpticsError, Problem, Source
from optics.project.conflicts import refuse_conflict
from optics.project.workbooks import SAVE_AS_CSV, starts_like_a_workbook

MEGABYTE = 1024 * 1024
LARGEST_SUITE_FILE = 10 * MEGABYTE
LARGEST_DATA_FILE = 50 * MEGABYTE


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")

    def encode(self) -> bytes:
        try:
            return self.byte_order_mark + self.text.encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            message = (
                f"the file's encoding, {self.encoding}, cannot hold {character!r}. "
                "Save it as UTF-8, or name its real code page with `encoding` in the config, and try again."
            )
            raise OpticsError(Code.UNPARSABLE, message, Source(self.name)) from None


class Decoder:
    """Reads Unicode, and any other file in the code page that the `encoding` setting names."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        self._guessed: dict[str, str] = {}  # The encoding of each file that had to be guessed.

    def read(self, path: Path, name: str, limit: int = LARGEST_SUITE_FILE) -> str:
        return self.decode(read_bytes(path, name, limit), name).text

    def decode(self, data: bytes, name: str) -> TextFile:
        from bs4 import UnicodeDammit

        if starts_like_a_workbook(data):
            raise OpticsError(Code.UNPARSABLE, f"this is a workbook, and not text. {SAVE_AS_CSV}", Source(name))
        # The library takes an empty text for one that it failed to decode.
        if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):
            return TextFile(name, "")
        decoded = UnicodeDammit(data, user_encodings=["utf-8", self.encoding or "windows-1252"])
        text = decoded.unicode_markup
        if text and "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            source = Source(name, line)
            raise OpticsError(Code.UNPARSABLE, "the file holds NUL characters. Save it as UTF-8, without them.", source)
        if text is None or decoded.contains_replacement_characters:
            raise OpticsError(Code.UNPARSABLE, "this is not text in a known encoding. Save it as UTF-8.", Source(name))
        # The detector's markup is the data without its byte order mark.
        byte_order_mark = data[: len(data) - len(decoded.detector.markup)]
        file = TextFile(name, text, decoded.original_encoding or "utf-8", byte_order_mark)
        if not file.is_unicode:
            self._check_code_page(file)
        return file

    def opener(self, data: bytes, name: str) -> Callable[[], TextIO]:
        """Check a data file, and return a function that opens its text as a stream.

        Plain UTF-8 is never decoded whole, since one emoji makes Python take four bytes for every character.
        """
        encoding = "utf-8"
        start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        if not _is_plain_utf8(data):
            file = self.decode(data, name)
            refuse_conflict(file.text, name)
            encoding = file.encoding
            start = len(file.byte_order_mark)

        def open_text() -> TextIO:
            stream = io.BytesIO(data)
            stream.seek(start)
            return io.TextIOWrapper(stream, encoding, newline="")

        return open_text

    def _check_code_page(self, file: TextFile) -> None:
        if self.encoding is None:
            self._guessed[file.name] = file.encoding
        elif codecs.lookup(file.encoding).name != codecs.lookup(self.encoding).name:
            message = f"this file is neither Unicode nor {self.encoding}. Save it as UTF-8, or correct `encoding`."
            raise OpticsError(Code.UNPARSABLE, message, Source(file.name))

    def warnings(self) -> list[Problem]:
        """One warning for all the files so far that were not Unicode, when no code page is named."""
        if not self._guessed:
            return []
        first, *others = self._guessed
        encoding = self._guessed[first]
        also = f" Not Unicode either: {', '.join(others)}." if others else ""
        message = (
            f"this file is not Unicode, and was read as {encoding}, which may garble its text.{also} "
            f"Save as UTF-8, or name the code page in the config, as in `encoding: {encoding}`."
        )
        return [Problem(message, Source(first), warning=True)]


def _is_plain_utf8(data: bytes) -> bool:
    """Whether it is UTF-8 with no NUL and nothing like a conflict marker."""
    if b"\0" in data or b"<<<<<<<" in data or b">>>>>>>" in data:
        return False
    pieces = (data[start : start + MEGABYTE] for start in range(0, len(data), MEGABYTE))
    try:
        return all(codecs.iterdecode(pieces, "utf-8"))
    except UnicodeDecodeError:
        return False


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


def composed(text: str) -> str:
    """Normalise to NFC: each accent and its letter become one character, however the keyboard or system stored them."""
    return unicodedata.normalize("NFC", text)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def problem_of(error: OpticsError, *, warning: bool = False) -> Problem:
    return Problem(error.message, error.source, error.code, warning)
