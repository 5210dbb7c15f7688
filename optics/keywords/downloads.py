"""Download File, and Assert File, which checks what came."""

from typing import Annotated

from optics.drivers.protocol import Download
from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.file_text import FileText, text_of_file
from optics.keywords.parameters import ALTERNATIVES, ElementToPress, FilePath, Seconds
from optics.keywords.registry import keyword
from optics.screen import Node
from optics.variables import DataRows
from optics.words import plural, shorten

Texts = Annotated[list[str] | None, ALTERNATIVES]
_LONGEST_EXCERPT = 300


@keyword(Group.ACTION, Effect.PRESS, heals=True)
def download_file(context: Context, element: ElementToPress, timeout: Seconds = 30) -> str:
    """Press an element, wait until the file that it downloads is complete, and return the file's path.

    Keep the path with `store_as`, for Assert File, Read Data or Upload File.
    """
    driver = context.driver
    if driver.platform != "browser":
        raise driver.unsupported("Downloading a file")

    def download(node: Node) -> Download | OpticsError:
        was_pressed = False

        def press() -> None:
            nonlocal was_pressed
            driver.press(node)
            was_pressed = True

        try:
            return driver.download(press, timeout)
        except OpticsError as error:
            if not was_pressed:
                raise
            # Returned, so that the press is recorded, and a heal's trial is judged, as for any that was delivered.
            return error

    outcome = context.act(element.query(), download)
    if isinstance(outcome, OpticsError):
        raise outcome
    return context.keep_download(outcome)


@keyword(Group.CHECK, Effect.NONE)
def assert_file(context: Context, file_path: FilePath, contains: Texts = None) -> None:
    """Fail unless a file exists, is not empty, and holds the text `contains` as whole words, in the same case.

    It reads text, PDF and workbooks. A sheet's row reads as its cells with commas between them.
    """
    if contains is not None and not (contains and all(text.strip() for text in contains)):
        raise OpticsError(Code.BAD_PARAMETER, "contains is empty, and any file holds that. Give a text, or omit it.")
    path = context.file(file_path)
    size = path.stat().st_size
    if not size:
        evidence = Evidence("a file with content", "an empty file")
        raise OpticsError(Code.FAILED, f"'{path.name}' is empty.", evidence=evidence)
    if contains:
        text = text_of_file(path, context.project.settings.encoding)
        missing = [wanted for wanted in contains if not text.holds(wanted)]
        # Every row of data must be there, but only one of an element's fallback values.
        if missing and (isinstance(contains, DataRows) or len(missing) == len(contains)):
            raise _lacks(context, path.name, text, missing[0])
    context.matched(f"the file '{path.name}' of {plural(size, 'byte')}")


def _lacks(context: Context, name: str, text: FileText, wanted: str) -> OpticsError:
    number, line = text.closest_line(wanted)
    # Masked first, since cutting it could leave a part of a secret.
    excerpt = _around(context.secrets.mask(line), wanted)
    if not excerpt:
        return OpticsError(Code.FAILED, f"'{name}' has no text.", evidence=Evidence(wanted, ""))
    message = f"'{name}' does not hold '{wanted}'. The closest is line {number}: '{excerpt}'."
    return OpticsError(Code.FAILED, message, evidence=Evidence(wanted, excerpt))


def _around(line: str, wanted: str) -> str:
    """The part of a long line that is most like the wanted text."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    if len(line) <= _LONGEST_EXCERPT:
        return line
    closest = partial_ratio_alignment(wanted, line)
    start = max(closest.dest_start - _LONGEST_EXCERPT // 3, 0) if closest else 0
    return shorten(("…" if start else "") + line[start:], _LONGEST_EXCERPT)
