import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optics.errors import OpticsError
from optics.project.steps import join_step, split_step

KEYWORDS = {"press_element", "enter_text", "enter_text_direct", "scroll", "scroll_from_element"}
PIECES = st.sampled_from([*"\"'\\ ()[]{}=#:|,\t\né", "a", "text=", "@:", "direct", "from", "element", "${x}"])
TEXT = st.lists(PIECES, max_size=7).map("".join) | st.text(max_size=6)


@pytest.mark.parametrize(
    ("written", "cells"),
    [
        ('"Save all" index=1', ["Save all", "index=1"]),
        ("'Don't save'", ["Don't save"]),
        ("Don't  isn't", ["Don't", "isn't"]),
        ("//a[@title='a b']", ["//a[@title='a b']"]),
        ('//a[contains(@x, "]") and @y] 2', ['//a[contains(@x, "]") and @y]', "2"]),
        ('text="Save all"', ["text=Save all"]),
        ('role=button[name="Save all"]', ['role=button[name="Save all"]']),
        ("css=input[name='q']", ["css=input[name='q']"]),
        ('@:"my pass"', ["@:my pass"]),
        (r'C:\new\x "\\host\my share" #a\:b', [r"C:\new\x", r"\\host\my share", r"#a\:b"]),
        (r'"say \"hi\""', ['say "hi"']),
        ('${my name} ["a", "b"]', ["${my name}", '["a", "b"]']),
        ("'a b'=='c' x", ["'a b'=='c'", "x"]),
        (':( 5" x', [":(", '5"', "x"]),
        ('a "" b ""', ["a", "", "b"]),
    ],
)
def test_cells(written, cells):
    assert split_step(f"Press Element {written}", KEYWORDS) == ("Press Element", tuple(cells))


@pytest.mark.parametrize(
    ("line", "keyword", "cells"),
    [
        ("enter_text direct hi", "enter_text direct", ("hi",)),
        ('Enter Text "Direct" hi', "Enter Text", ("Direct", "hi")),
        ("  SCROLL down", "SCROLL", ("down",)),
        ("Pres Element Save", "Pres Element", ("Save",)),
        ("Entr Text hunter2", "Entr Text", ("hunter2",)),
        ("", "", ()),
    ],
)
def test_the_keyword_is_the_longest_match_or_the_nearest_words(line, keyword, cells):
    assert split_step(line, KEYWORDS) == (keyword, cells)


def test_an_open_quote_is_refused():
    with pytest.raises(OpticsError, match="never closed"):
        split_step('Press Element "Save all', KEYWORDS)


def test_joining_quotes_only_what_needs_it():
    cells = ["${a}", "//a[@t='x y']", "two words", "", "index=1"]
    assert join_step("Enter Text", cells) == """Enter Text ${a} //a[@t='x y'] "two words" "" index=1"""


@settings(derandomize=True, database=None, max_examples=1000, deadline=None)
@given(st.sampled_from(["Enter Text", "Scroll"]), st.lists(TEXT, max_size=4).filter(lambda cells: cells[-1:] != [""]))
def test_split_undoes_join(keyword, cells):
    assert split_step(join_step(keyword, cells), KEYWORDS) == (keyword, tuple(cells))


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(TEXT)
def test_splitting_loses_only_quotes_and_spaces(text):
    def letters(text):
        return [character for character in text if character not in "\"'\\" and not character.isspace()]

    with contextlib.suppress(OpticsError):
        keyword, cells = split_step(f"Press Element {text}", KEYWORDS)
        assert (keyword, letters("".join(cells))) == ("Press Element", letters(text))
