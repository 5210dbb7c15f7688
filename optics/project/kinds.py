"""The kinds of suite content, and the headers and keys by which they are known."""

import difflib
import re
from collections.abc import Iterable
from enum import Enum

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class ContentKind(Enum):
    TESTS = ("test", "Test Cases", "test_case", "test_step")
    MODULES = ("module", "Modules", "module_name", "module_step")
    ELEMENTS = ("element", "Elements", "Element_Name", "Element_ID")
    ERROR_SCREENS = ("error screen", "", "error_code", "match_string")

    def __init__(self, noun: str, section: str, name_column: str, value_column: str) -> None:
        self.noun = noun
        self.section = section
        self.name_column = name_column
        self.value_column = value_column


def key_of(name: str) -> str:
    """Return the form in which headers and keys are compared, so `Element Name` equals `element_name`."""
    return _NOT_ALPHANUMERIC.sub("", name).lower()


def misspelling_of(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this one equals or nearly equals, or None."""
    by_key = {key_of(candidate): candidate for candidate in known}
    near = difflib.get_close_matches(key_of(name), by_key, n=1, cutoff=0.8)
    return by_key[near[0]] if near else None


SECTIONS = {key_of(kind.section): kind for kind in ContentKind if kind.section}


def names_a_suite(file: str) -> bool:
    """Whether the file's name holds a word such as `modules` or `suite`."""
    return any(word in key_of(file) for word in (*SECTIONS, "suite"))
