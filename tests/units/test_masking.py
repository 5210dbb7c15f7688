import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optics.secrets import MASK, Secrets, is_secret_name
from optics.words import holds_words

ESCAPES = [str, html.escape, quote, quote_plus, lambda text: json.dumps(text)[1:-1], lambda text: quote(quote(text))]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("abcXYZ019 '\"&<>/\\%+=é€😀", min_size=4, max_size=20), st.sampled_from(ESCAPES))
def test_a_secret_is_masked_however_it_is_escaped(middle, escape):
    secret = f"q{middle}q"
    assert Secrets([secret]).mask(f"got [{escape(secret)}] here") == f"got [{MASK}] here"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("1234", MASK),
        ("got '1234'", f"got '{MASK}'"),
        ("?pin=1234&a=1", f"?pin={MASK}&a=1"),
        ("order 12345", "order 12345"),
    ],
)
def test_a_short_secret_is_masked_only_as_a_whole_value(text, masked):
    assert Secrets(["1234"]).mask(text) == masked


def test_a_long_secret_that_was_cut_is_still_masked():
    assert Secrets(["abcdefghijklmnopqrstuvwxyz"]).mask("key abcdefghijklmnop… end") == f"key {MASK}… end"


@pytest.mark.parametrize("name", ["password", "adminPassword", "user_pwd", "API_KEY", "apikey", "pin2", "auth token"])
def test_secret_names(name):
    assert is_secret_name(name)


@pytest.mark.parametrize("name", ["shipping", "spinner", "secretary", "footprint", "key"])
def test_names_that_only_contain_the_letters(name):
    assert not is_secret_name(name)


@pytest.mark.parametrize(
    ("text", "phrase", "holds"),
    [
        ("You have 1 item.", "1 item", True),
        ("11 items", "1 item", False),
        ("Total: 1.5", "5", False),
        ("Total: 5.50", "5", False),
        ("Balance -5", "5", False),
        ("Pages 1-5.", "5", False),
        ("Pages 1 - 5.", "5", True),
        ("You can’t", "can", False),
        ("已保存成功", "保存", True),
    ],
)
def test_whole_words(text, phrase, holds):
    assert holds_words(text, phrase) is holds
