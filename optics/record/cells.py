"""Writing a page's or a person's text as a cell that stands for exactly that text."""

from optics.drivers.keys import KEY_IN_TEXT
from optics.keywords.call import NAMED_CELL
from optics.locator import quoted, text_locator
from optics.secrets import MARK
from optics.variables import EMPTY, literal

NOTHING = f"${{{EMPTY}}}"


def text_cell(text: str) -> str:
    """A variable with no text keeps the cell from being read as a secret's mark, a parameter's name or padding."""
    cell = literal(text)
    if not text or text.startswith(MARK) or NAMED_CELL.fullmatch(text) or text[0].isspace():
        cell = NOTHING + cell
    return cell + NOTHING if text[-1:].isspace() else cell


def typed_pieces(text: str) -> list[str]:
    """The text, cut inside each `<enter>` or the like, which in one piece would be pressed as a key."""
    cuts = [found.start() + 1 for found in KEY_IN_TEXT.finditer(text)]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def sought_text(text: str) -> str:
    """The locator of a text for a keyword that takes several, where a bare `|` would divide it."""
    return literal(f"text={quoted(text)}" if "|" in text else text_locator(text))


def items_cell(texts: list[str]) -> str:
    return text_cell("|".join(text.replace("|", "\\|") for text in texts))
