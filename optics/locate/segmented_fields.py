"""A date or time field that a library draws as segments, one for the year, one for the month and so on."""

import re

from optics.drivers.protocol import Driver, NotDelivered
from optics.errors import Code, OpticsError
from optics.screen import Node

_PIECE = re.compile(r"\d+|[^\W\d_]+")


def is_segmented(node: Node) -> bool:
    return "segmented" in node.attributes


def text_of_segments(driver: Driver, field: Node) -> str:
    parts = [node for node in _read_again(driver, field).descendants() if node.visible]
    places = [place for place, node in enumerate(parts) if _is_segment(node)]
    text = ""
    for node in parts[places[0] : places[-1] + 1] if places else ():
        piece = node.text if _is_segment(node) else node.own_text
        needs_space = text[-1:].isalnum() and piece[:1].isalnum()
        text += f" {piece}" if needs_space else piece
    return text


def fill_segments(driver: Driver, field: Node, text: str) -> None:
    """Each number or word of the text goes into one segment, in the order that they are shown."""
    segments = _segments_of(driver, field)
    pieces = _PIECE.findall(text)
    if text and len(pieces) != len(segments):
        shown = " ".join(segment.name or segment.text for segment in segments)
        raise OpticsError(
            Code.FAILED, f"{field} takes {len(segments)} parts ({shown}). Write it as the field shows it."
        )
    for number, segment in enumerate(segments):
        driver.press(segment)
        for key in pieces[number] if text else ["Backspace"] * len(segment.text):
            driver.press_key(key)
            # A word such as PM is chosen by its first letter, and the focus then moves on.
            if key.isalpha() and text and not _has_focus(driver, segment):
                break
    driver.settle()
    held = [segment.text for segment in _segments_of(driver, field)]
    is_kept = list(map(_plain, held)) == list(map(_plain, pieces)) if text else not any(map(str.isdigit, held))
    if not is_kept:
        raise OpticsError(Code.FAILED, f"{field} did not keep the text. Write it in the order that the field shows.")


def _plain(piece: str) -> str:
    return piece.lstrip("0").lower()


def _has_focus(driver: Driver, segment: Node) -> bool:
    focused = driver.focused()
    return focused is not None and focused.handle == segment.handle


def _is_segment(node: Node) -> bool:
    return node.role == "spinbutton"


def _segments_of(driver: Driver, field: Node) -> list[Node]:
    return [node for node in _read_again(driver, field).descendants() if _is_segment(node)]


def _read_again(driver: Driver, field: Node) -> Node:
    twin = driver.screen().twin(field)
    if twin is None:
        raise NotDelivered("it was replaced on the page")
    return twin
