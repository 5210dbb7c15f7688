"""Text detection with the Tesseract program."""

import os
import shutil
from typing import TYPE_CHECKING

from optics.errors import Code, OpticsError
from optics.project.settings import Engine
from optics.screen import Box
from optics.vision.detectors import Word, bad_capability
from optics.vision.geometry import scaled

if TYPE_CHECKING:
    from PIL.Image import Image

_SPARSE_TEXT = "--psm 11 -c tessedit_do_invert=0"
_TIMEOUT = 60
# Screenshots of up to this many pixels are doubled in size. Their letters are about 15 pixels high, and Tesseract wants
# about 30.
_LARGEST_ENLARGED = 2_500_000
_BOX_COLUMNS = slice(6, 10)
_TEXT_COLUMN = 11


class TesseractText:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._language = str(engine.capabilities.get("language", "eng"))
        if not shutil.which("tesseract"):
            fix = "Install it (on Debian: sudo apt-get install tesseract-ocr), or enable rapidocr."
            raise OpticsError(Code.UNKNOWN_ENGINE, f"The text detector '{engine.name}' needs Tesseract. {fix}")

    def prepare(self) -> None:
        # Use one thread. Tesseract's idle threads spin, which makes it many times slower while a browser is running.
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")
        import pytesseract

        import optics.vision.binarize  # noqa: F401

        installed = pytesseract.get_languages()
        if not set(self._language.split("+")) <= set(installed):
            raise bad_capability(self._engine, "language", f"one of those installed ({', '.join(installed)})")

    def read(self, picture: "Image") -> list[Word]:
        import pytesseract

        from optics.vision.binarize import black_on_white

        zoom = 2 if picture.width * picture.height <= _LARGEST_ENLARGED else 1
        page = black_on_white(picture, zoom)
        try:
            table = pytesseract.image_to_data(page, self._language, _SPARSE_TEXT, timeout=_TIMEOUT)
        except RuntimeError as error:
            raise OpticsError(Code.FAILED, f"Tesseract could not read the screenshot: {error}.") from error
        return _words_in_table(table, zoom)


def _words_in_table(table: str, zoom: int) -> list[Word]:
    """Parse Tesseract's TSV output. pytesseract's own parsing would turn a word such as 007 into a number."""
    words = []
    for line in table.splitlines()[1:]:
        cells = line.split("\t")
        text_cells = cells[_TEXT_COLUMN:]
        if "".join(text_cells).strip():
            box = Box(*map(int, cells[_BOX_COLUMNS]))
            words.append(Word(text_cells[0], scaled(box, 1 / zoom)))
    return words
