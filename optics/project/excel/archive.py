"""`Archive`: the XML parts of a workbook, read piece by piece and within limits."""

import contextlib
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from optics.errors import OpticsError
from optics.project.encoding import MEGABYTE
from optics.project.table import unreadable

LARGEST_UNPACKED = 500 * MEGABYTE
# Real sheets are packed to a tenth or so, and the most repetitive to a hundredth.
_MOST_PACKING = 200
# The most XML that is held at once: one row, one text, or the list of sheets.
_LARGEST_RECORD = 4 * MEGABYTE
_PIECE = 32 * 1024
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Relation(NamedTuple):
    kind: str  # Such as `worksheet` or `styles`.
    part: str


class Archive:
    def __init__(self, data: bytes, file: str) -> None:
        self.file = file
        with self.reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._parts = {info.filename.replace("\\", "/").lower(): info for info in self._zip.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Report what a damaged archive, its XML or a value in it raises."""
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError):
            raise self._damaged() from None

    def relations(self, part: str) -> dict[str, Relation]:
        """The parts that this one refers to, by id. The archive itself is the part ""."""
        folder, name = posixpath.split(part)
        found = {}
        for element in self.records(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationships"):
            target = posixpath.normpath(posixpath.join(folder, unquote(element.attrib["Target"])))
            found[element.attrib["Id"]] = Relation(element.attrib["Type"].rpartition("/")[2], target.lstrip("/"))
        return found

    def records(self, part: str, container: str) -> Iterator[Element]:
        """Yield each child of the root, or of the root's child, that has this name. None of them is kept."""
        builder = TreeBuilder()
        # The document grows inside this element, so its finished parts can be taken while it is parsed.
        document = builder.start("document", {})
        parser = XMLParser(target=builder)
        held = 0
        for piece in self._pieces(part):
            held += len(piece)
            if held > _LARGEST_RECORD or (not len(document) and b"<!DOCTYPE" in piece):
                raise self._damaged()
            parser.feed(piece)
            parent = _container(document, container)
            if parent is None:
                held = 0 if _drop_finished(document) else held
                continue
            is_closed = not piece or (parent is not document[0] and parent is not document[0][-1])
            finished = parent[:] if is_closed else parent[:-1]
            del parent[: len(finished)]
            if finished:
                held = 0
            if not piece:
                parser.close()
            yield from finished
            if is_closed:
                return
        parser.close()

    def search(self, part: str, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        """Find a pattern within the tags of a part, many times quicker than parsing it."""
        rest = b""
        for piece in self._pieces(part):
            tags, end, rest = (rest + piece).rpartition(b">")
            if len(rest) > _LARGEST_RECORD:
                raise self._damaged()
            yield from pattern.finditer(tags + end)

    def _pieces(self, part: str) -> Iterator[bytes]:
        """The part's bytes, and then an empty piece. zipfile stops at the size that the archive declares."""
        info = self._parts[part.lower()]
        if info.compress_type not in _PACKINGS:
            raise self._damaged()
        if info.file_size > min(LARGEST_UNPACKED, _LARGEST_RECORD + info.compress_size * _MOST_PACKING):
            limit = f"{LARGEST_UNPACKED // MEGABYTE} MB, or {_MOST_PACKING} times its size"
            raise unreadable(f"the workbook unpacks past the limit of {limit}. Save the sheet as CSV.", self.file)
        with self._zip.open(info) as stream:
            yield from iter(lambda: stream.read(_PIECE), b"")
        yield b""

    def _damaged(self) -> OpticsError:
        message = "this is a workbook that is damaged, or another kind of archive. Open it and save it again as .xlsx."
        return unreadable(message, self.file)


def local_name(tag: str) -> str:
    """The name without its namespace, which differs between ordinary and strict workbooks."""
    return tag.rpartition("}")[2]


def _container(document: Element, name: str) -> Element | None:
    return next((element for root in document for element in (root, *root) if local_name(element.tag) == name), None)


def _drop_finished(document: Element) -> bool:
    """Drop what has been parsed of the parts that come before the container. Returns whether there was any."""
    dropped = False
    for root in document:
        for parent in (root, *root[-1:]):
            dropped = dropped or len(parent) > 1
            del parent[:-1]
    return dropped
