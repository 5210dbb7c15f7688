"""Text detection with RapidOCR, whose models come in its wheel."""

import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from optics.project.settings import Engine
from optics.screen import Box
from optics.vision.detectors import Word
from optics.vision.geometry import around, gap_across

if TYPE_CHECKING:
    from PIL.Image import Image

_SETTINGS = {
    "Global.use_cls": False,  # Screens are upright, and the classifier turns some short labels over.
    "Global.return_word_box": True,
    "Global.log_level": "critical",
    # By default a small picture is enlarged, which costs time and finds nothing more.
    "Det.limit_side_len": 320,
    # One line per batch, since a batch is padded to its longest line. One thread, since idle threads spin and starve
    # the browser.
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}


class RapidText:
    def __init__(self, engine: Engine) -> None:
        """Ignores `engine`, since this detector has no settings."""

    def prepare(self) -> None:
        _reader()

    def read(self, picture: "Image") -> list[Word]:
        result = _reader()(picture)
        lines = getattr(result, "txts", None) or ()
        pieces_per_line = getattr(result, "word_results", ())
        words: list[Word] = []
        for line, pieces in zip(lines, pieces_per_line, strict=False):
            words += _words(line, pieces)
        return words


@cache
def _reader() -> Any:
    # ONNX Runtime otherwise reports its use to Microsoft.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # noqa: F401  RapidOCR would not notice that it is missing until the first picture.
    from rapidocr import RapidOCR

    return RapidOCR(params=_SETTINGS)


def _words(line: str, pieces: Any) -> Iterator[Word]:
    """Join the pieces of one line into words.

    RapidOCR also splits a word at a wide letter and at every Chinese character. Only `line` shows the real spaces.
    """
    word = None
    rest_of_line = line
    for text, _, corners in pieces:
        piece = Word(text, around(Box(float(x), float(y)) for x, y in corners))
        separator, _, rest_of_line = rest_of_line.partition(text)
        if word and not separator and gap_across(word.box, piece.box) < word.box.height:
            word = Word(word.text + text, around([word.box, piece.box]))
            continue
        if word:
            yield word
        word = piece
    if word:
        yield word
