"""Joins detected words into labels: what a person would take for one button's or one line's text.

Detectors join neighbouring buttons and cut phrases apart, so their own lines are not used. Where it is in doubt, words
are joined: "Save" cut from "Save as" would be pressed, whereas two labels taken for one are only not found.
"""

import re
from itertools import pairwise

from PIL.Image import Image

from optics import lexicon
from optics.screen import Box
from optics.vision.detectors import Word
from optics.vision.edges import STROKE, edge_mask, has_horizontal_border, has_vertical_border, runs
from optics.vision.geometry import around, gap_across, gap_down, grown, in_reading_order, share_a_line
from optics.words import fold

_DIVIDER = re.compile(r"[|｜·•]+")
# A line that ends like this is not a whole label, even if the next line begins with a capital.
_UNFINISHED = re.compile(rf"(n't|\b({'|'.join(lexicon.UNFINISHED_ENDINGS)})|[,&-])$")
_SECOND_HALF = re.compile(rf"({'|'.join(lexicon.CONTINUING_BEGINNINGS)})\b")


def labels_of(words: list[Word], picture: Image) -> list[Word]:
    """The words joined into labels, in reading order."""
    trimmed = [_without_margins(word, picture) for word in words]
    lines = _join_into_lines(trimmed, picture)
    labels = _join_wrapped_lines(lines, picture)
    return in_reading_order(labels, lambda label: label.box)


def _join_into_lines(words: list[Word], picture: Image) -> list[Word]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.x):
        for line in reversed(lines):
            if _is_next_word(line[-1], word, picture):
                line.append(word)
                break
        else:
            lines.append([word])
    return [_joined(line) for line in lines]


def _join_wrapped_lines(lines: list[Word], picture: Image) -> list[Word]:
    blocks: list[list[Word]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        for block in reversed(blocks):
            if _is_next_line(block, line, picture):
                block.append(line)
                break
        else:
            if not _DIVIDER.fullmatch(line.text):
                blocks.append([line])
    return [_joined(block) for block in blocks]


def pairs_on_a_line(labels: list[Word]) -> list[Word]:
    """Each two neighbouring labels of a line joined into one, such as a caption and its amount."""
    return [_joined([left, right]) for left, right in pairwise(labels) if share_a_line(left.box, right.box)]


def _joined(words: list[Word]) -> Word:
    return Word(" ".join(word.text for word in words), around(word.box for word in words))


def _without_margins(word: Word, picture: Image) -> Word:
    """The word with its box cut to the height of its letters.

    Some detectors leave a margin above and below, which may reach the frame or the next line.
    """
    box = word.box
    narrowed = grown(box, -_letter_width(word) / 4, 0)
    row_has_strokes = edge_mask(picture, narrowed, STROKE).max(axis=1, initial=False)
    bands = runs(row_has_strokes)
    if not bands:
        return word
    top, bottom = max(bands, key=lambda band: band[1] - band[0])
    return Word(word.text, Box(box.x, max(round(box.y), 0) + top, box.width, bottom - top))


def _letter_width(*words: Word) -> float:
    return sum(word.box.width for word in words) / sum(len(word.text) for word in words)


def _is_next_word(left: Word, right: Word, picture: Image) -> bool:
    """Whether `right` continues the label of `left`, with no wide space, divider or border between them."""
    height = max(left.box.height, right.box.height)
    widest_space = max(1.7 * _letter_width(left, right), 0.9 * height)
    if gap_across(left.box, right.box) > 1.6 * widest_space or not share_a_line(left.box, right.box):
        return False
    if _DIVIDER.fullmatch(left.text) or _DIVIDER.fullmatch(right.text):
        return False
    both = around([left.box, right.box])
    between = Box(left.box.centre.x, both.y, right.box.centre.x - left.box.centre.x, both.height)
    # An edge that reaches both above and below the line is the side of a button, since no letter is that tall.
    if has_vertical_border(picture, grown(between, 0, 1 + height / 8)):
        return False
    column_has_strokes = edge_mask(picture, between, STROKE).max(axis=0)
    spaces = runs(~column_has_strokes)
    return all(end - start <= widest_space for start, end in spaces)


def _is_next_line(block: list[Word], line: Word, picture: Image) -> bool:
    """Whether the line is the wrapped rest of the block above it."""
    upper, lower = block[-1].box, line.box
    height = max(upper.height, lower.height)
    gap = gap_down(upper, lower)
    is_aligned = abs(upper.x - lower.x) <= height or abs(upper.centre.x - lower.centre.x) <= height
    is_just_below = -height / 2 < gap <= height
    if not is_aligned or not is_just_below or not _continues_sentence(block, line):
        return False
    both = around([upper, lower])
    between = Box(both.x, upper.y + upper.height, both.width, gap)
    return not has_horizontal_border(picture, between)


def _continues_sentence(block: list[Word], line: Word) -> bool:
    """Whether the line's words continue the block's sentence.

    Spacing cannot tell, since a list's items are as close together as wrapped lines.
    """
    if line.text[0].islower() and block[0].text[0].isupper():
        return True
    return bool(_UNFINISHED.search(fold(block[-1].text)) or _SECOND_HALF.match(fold(line.text)))
