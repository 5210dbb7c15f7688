"""Replacing the text of a code editor, such as Monaco. Keys would get closing brackets, indents and suggestions."""

import time
from collections.abc import Callable
from typing import Any

from optics.drivers.protocol import Driver
from optics.drivers.web.tree import handle_of
from optics.errors import Code, OpticsError
from optics.screen import Node

_SECONDS_TO_TAKE = 3
_PAUSE = 0.05


def is_code_editor(field: Node) -> bool:
    return "code-editor" in field.attributes


def fill_code_editor(driver: Driver, call: Callable[..., Any], editor: Node, text: str) -> None:
    """`call` makes a call of the page scripts in the editor's frame."""
    select_all = call("focusEditor", handle_of(editor).id)
    if select_all is None:
        raise OpticsError(Code.FAILED, f"{editor} did not take the focus.")
    shown_before = driver.text_of(editor)
    driver.press_key(select_all)
    if text:
        call("pasteInEditor", text)
    else:
        driver.press_key("Backspace")
    # Monaco pastes a moment later, and not at all if a key comes first.
    end = time.monotonic() + _SECONDS_TO_TAKE
    while shown_before.strip() != text.strip() and driver.text_of(editor) == shown_before and time.monotonic() < end:
        time.sleep(_PAUSE)
    driver.settle()
    # It draws only the lines in view, so only a copy has all of its text.
    driver.press_key(select_all)
    held = call("copyFromEditor")
    driver.press_key("ArrowRight")
    if held.split() != text.split():
        raise OpticsError(Code.FAILED, f"{editor} did not take the text. It may be read-only.")
