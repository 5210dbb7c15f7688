"""From words to labels: what a person would take for one button's or one line's text.

Detectors join neighbouring buttons and cut phrases apart, so their own lines are not used. Where it is in doubt, words
are joined: "Save" cut from "Save as" would be pressed, whereas two labels taken for one are only not found.
"""

import re
from itertools import pairwise

import numpy as np
from PIL.Image import Image

from optics import lexicon
from optics.screen import Box
from optics.vision.detectors import Word
from optics.vision.edges import BORDER, STROKE, runs, steps
from optics.vision.geometry import around, gap_across, gap_down, grown, in_reading_order, share_a_line
from optics.words import fold

_DIVIDER = re.compile(r"[|｜·•]+")
# A line that ends like this is not a whole label, whatever the case of the next.
_UNFINISHED = re.compile(rf"(n't|\b({'|'.join(lexicon.UNFINISHED_ENDINGS)})|[,&-])$")
_SECOND_HALF = re.compile(rf"({'|'.join(lexicon.CONTINUING_BEGINNINGS)})\b")


def labels_of(words: list[Word], picture: Image) -> list[Word]:
    """In reading order."""
    lines: list[list[Word]] = []
    for word in sorted((_tight(word, picture) for word in words), key=lambda word: word.box.x):
        if line := next((line for line in reversed(lines) if _follows(line[-1], word, picture)), None):
            line.append(word)
        else:
            lines.append([word])
    blocks: list[list[Word]] = []
    for piece in sorted(map(_joined, lines), key=lambda piece: piece.box.y):
        if block := next((block for block in reversed(blocks) if _wraps(block, piece, picture)), None):
            block.append(piece)
        elif not _DIVIDER.fullmatch(piece.text):
            blocks.append([piece])
    return in_reading_order(map(_joined, blocks), lambda label: label.box)


def pairs_on_a_line(labels: list[Word]) -> list[Word]:
    """Neighbours read together, such as a caption and its amount."""
    return [_joined([left, right]) for left, right in pairwise(labels) if share_a_line(left.box, right.box)]


def _joined(words: list[Word]) -> Word:
    return Word(" ".join(word.text for word in words), around(word.box for word in words))


def _tight(word: Word, picture: Image) -> Word:
    """Some detectors leave a margin above and below, which may reach the frame or the next line."""
    box = word.box
    inked = runs(steps(picture, grown(box, -_letter_width(word) / 4, 0), STROKE).max(axis=1, initial=False))
    if not inked:
        return word
    top, bottom = max(inked, key=lambda run: run[1] - run[0])
    return Word(word.text, Box(box.x, max(round(box.y), 0) + top, box.width, bottom - top))


def _letter_width(*words: Word) -> float:
    return sum(word.box.width for word in words) / sum(len(word.text) for word in words)


def _follows(left: Word, right: Word, picture: Image) -> bool:
    height = max(left.box.height, right.box.height)
    widest_space = max(1.7 * _letter_width(left, right), 0.9 * height)
    if gap_across(left.box, right.box) > 1.6 * widest_space or not share_a_line(left.box, right.box):
        return False
    if _DIVIDER.fullmatch(left.text) or _DIVIDER.fullmatch(right.text):
        return False
    both = around([left.box, right.box])
    between = Box(left.box.centre.x, both.y, right.box.centre.x - left.box.centre.x, both.height)
    # No letter reaches both above and below its line, as the side of a button does.
    if steps(picture, grown(between, 0, 1 + height / 8), BORDER).all(axis=0).any():
        return False
    spaces = runs(~steps(picture, between, STROKE).max(axis=0))
    return all(end - start <= widest_space for start, end in spaces)


def _wraps(block: list[Word], line: Word, picture: Image) -> bool:
    """Whether the line carries on the text above it. The items of a list lie as close, but each starts afresh."""
    upper, lower = block[-1].box, line.box
    height = max(upper.height, lower.height)
    is_aligned = min(abs(upper.x - lower.x), abs(upper.centre.x - lower.centre.x)) <= height
    if not (is_aligned and -height / 2 < gap_down(upper, lower) <= height):
        return False
    starts_small = line.text[0].islower() and block[0].text[0].isupper()
    if not (starts_small or _UNFINISHED.search(fold(block[-1].text)) or _SECOND_HALF.match(fold(line.text))):
        return False
    both = around([upper, lower])
    between = Box(both.x, upper.y + upper.height, both.width, gap_down(upper, lower))
    return not np.any(steps(picture, between, BORDER, downward=True).all(axis=1))
