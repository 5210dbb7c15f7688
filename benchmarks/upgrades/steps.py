"""The steps that a pair's tests are written in. Each names its right element in both releases: its oracle."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from playwright.sync_api import Locator, Page

Age = Literal["old", "new"]
# A Playwright selector, or a function that gives a locator. It must find one visible element: the whole control.
Find = str | Callable[[Page], Locator]


class Keyword(StrEnum):
    PRESS = "Press Element"
    CHECKBOX = "Press Checkbox"
    RADIO = "Press Radio Button"
    ENTER = "Enter Text"
    SELECT = "Select Dropdown Option"
    READ = "Get Text"
    ASSERT_TEXT = "Assert Text"
    SEE = "Assert Presence"
    GONE = "Assert Absence"


@dataclass(frozen=True)
class Step:
    keyword: Keyword
    old: Find | None = None
    new: Find | None = None
    value: str = ""
    # Other controls of the new release on which the action does the same, such as a second Save button.
    also: tuple[Find, ...] = ()

    @property
    def is_action(self) -> bool:
        return self.keyword not in (Keyword.ASSERT_TEXT, Keyword.SEE, Keyword.GONE)

    def oracle(self, age: Age) -> Find | None:
        return self.new if age == "new" and self.new else self.old


def press(old: Find, new: Find | None = None, *, also: tuple[Find, ...] = ()) -> Step:
    """Without `new`, the same oracle serves both releases. So it is for every step."""
    return Step(Keyword.PRESS, old, new, also=also)


def checkbox(old: Find, new: Find | None = None, *, also: tuple[Find, ...] = ()) -> Step:
    return Step(Keyword.CHECKBOX, old, new, also=also)


def radio(old: Find, new: Find | None = None, *, also: tuple[Find, ...] = ()) -> Step:
    return Step(Keyword.RADIO, old, new, also=also)


def enter(old: Find, new: Find | None = None, *, text: str, also: tuple[Find, ...] = ()) -> Step:
    """The oracle is the field itself. A text that ends in `<enter>` presses that key."""
    return Step(Keyword.ENTER, old, new, text, also)


def select(old: Find, new: Find | None = None, *, option: str, also: tuple[Find, ...] = ()) -> Step:
    """The oracle is a native list, or the whole box that opens a drawn one."""
    return Step(Keyword.SELECT, old, new, option, also)


def read(old: Find, new: Find | None = None, *, equals: str) -> Step:
    """Get Text, then Assert Equality. A read is judged by its value, so choose one that is on the page once."""
    return Step(Keyword.READ, old, new, equals)


def assert_text(old: Find, new: Find | None = None, *, equals: str) -> Step:
    return Step(Keyword.ASSERT_TEXT, old, new, equals)


def see(text: str) -> Step:
    return Step(Keyword.SEE, value=text)


def gone(text: str) -> Step:
    return Step(Keyword.GONE, value=text)
