"""Secrets that are known by their name or their place in an address, and the beginnings of typed ones."""

import base64
import html
import json
from itertools import accumulate
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optics.keywords.binding import shown_cells
from optics.project.model import Step
from optics.secrets import MASK, Secrets, is_secret_environment_name, is_secret_name


def typed(*values):
    secrets = Secrets(values)
    for value in values:
        secrets.typing(value)
    return secrets


@pytest.mark.parametrize(
    "name", ["DB_PASS", "dbPass2", "pass", "PGPASSWORD", "AWS_ACCESS_KEY", "private_key", "admin_pw", "passphrase"]
)
def test_more_secret_names(name):
    assert is_secret_name(name)
    assert is_secret_environment_name(name)


@pytest.mark.parametrize(
    "name", ["passenger", "bypass", "compass_west", "boarding_pass", "pass_rate", "sort_key", "keyword", "passport"]
)
def test_harmless_names(name):
    assert not is_secret_name(name)
    assert not is_secret_environment_name(name.upper())


def test_any_other_key_is_a_secret_only_in_the_environment():
    assert is_secret_environment_name("GH_PAT")
    assert is_secret_environment_name("STRIPE_KEY")
    assert not is_secret_name("product_key")
    assert not is_secret_environment_name("PWD")


@pytest.mark.parametrize(
    "form",
    [
        "http://ana:{}@host/",
        "got 'postgres://:{}@db:5432/shop'.",
        "https://host/#access_token={}&state=1",
        "https://host/#/reset?id=1&user[password]={}",
        '<a href="/a?b=1&amp;apiKey={}">',
        "/in?next=%2Fa%3Ftoken%3D{}%26b%3D1",
        "/in?next=/a?token={}",
        "Server=db;Password={};Port=1",
    ],
)
@pytest.mark.parametrize("value", ["hidden-horse", "p@ss", "7"])
def test_a_credential_in_an_address_need_not_be_known(form, value):
    assert Secrets().mask(form.format(value)) == form.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "http://localhost:8000/?email=ana@shop.test",
        "http://ana:${password}@host/?token=${token}",
        "/list?key=name&sort_key=created_at&code=DE&passenger=Ana&keyword=shoes&show_password=true",
        "css=input[name=password]",
        "mailto:ana@shop.test",
    ],
)
def test_an_address_without_credentials_is_left(text):
    assert Secrets().mask(text) == text


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("ab%41&;\\nİΣß +", min_size=6, max_size=9).map("q{}q".format), min_size=1, max_size=8))
def test_secrets_that_share_beginnings_and_look_like_escapes_are_each_masked(values):
    secrets = Secrets()
    for value in values:
        secrets.add(value)
        encoded = base64.b64encode(value.encode()).decode().rstrip("=")
        for form in (value, quote(value), html.escape(value), json.dumps(value)[1:-1], encoded):
            assert secrets.mask(f"[{form}]") == f"[{MASK}]"


def test_secrets_that_overlap_leave_no_part():
    assert Secrets(["abcdef12", "ef12ghij"]).mask("x abcdef12ghij y") == f"x {MASK} y"


@pytest.mark.parametrize("secret", ["swordfish", "hidden-horse", "Welcome123", "4821", "a&b c/d€9x"])
@pytest.mark.parametrize(
    ("line", "escape"), [("GET /check?q={} failed", quote), ("typed {}", str), ("<li>{}</li>", html.escape)]
)
def test_an_echo_of_each_key_is_masked(secret, line, escape):
    lines = [line.format(escape(beginning)) for beginning in accumulate(secret) if beginning[-1] != " "]
    masked = typed(secret).scrub(lines)
    assert set(masked[2:]) == {line.format(MASK)}
    assert typed(secret).mask("\n".join(lines)) == "\n".join(masked)


def test_an_echo_with_nothing_between_its_parts_is_masked():
    assert typed("swordfish").mask("got " + "".join(accumulate("swordfis"))) == f"got {MASK}"


@pytest.mark.parametrize(
    ("secret", "beginning"),
    [
        ("swordfish", "swordfis"),
        ("hidden-horse", "hidden-h"),
        ("Tr0ub4dor&3", "Tr0ub4"),
        ("one two three 4", "one two thr"),
    ],
)
def test_one_beginning_is_masked_when_it_is_no_word(secret, beginning):
    assert typed(secret).mask(f"'{beginning}' is too short") == f"'{MASK}' is too short"
    assert not Secrets([secret]).held_by(f"'{beginning}' is too short")


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("Password123", '<label>Password <input type="password"> Pass the passwords, p. 2'),
        ("Welcome!2026", "Welcome! We welcome you"),
        ("changeme", "Change the address"),
        ("Administrator1", "Administrator"),
        ("test-user-pw", "Hello, test-user"),
        ("android99", "a cat, an owl and an android"),
        ("hidden-horse", '<p class="hidden-xs hidden">'),
        ("SummerHoliday", "Summer sale"),
    ],
)
def test_words_that_a_secret_begins_with_are_left(secret, text):
    assert typed(secret).mask(text) == text


@pytest.mark.parametrize(
    ("keyword", "cells", "shown"),
    [
        ("Enter Text", "Password|red|fox|7", "Password|****|****|****"),
        ("Enter Text", "Password|red|0|0|100|50|signed_in", "Password|****|0|0|100|50|signed_in"),
        ("Enter Text", "Password|red|index=1", "Password|****|index=1"),
        ("Enter Text Direct", "red|fox", "****|****"),
        ("Enter Text Direct", "red|fox|den", "****|****|****"),
        ("Assert Text", "#out|@:red|fox", "#out|****|****"),
        ("Assert Text", "#out|@:red|5", "#out|****|5"),
        ("Launch App", "http://ana:red|fox@host/", "****|****"),
        ("Assert Equality", "${password}|red", "${password}|****"),
        (
            "Read Data",
            "${a}|u.csv|id == 1 and Pass == 'r;d';select=pin",
            "${a}|u.csv|id == 1 and Pass == '****';select=pin",
        ),
        ("Read Data", "${a}|u.csv|query=pin in [12, 34]", "${a}|u.csv|query=pin in [****, ****]"),
        ("Read Data", "${a}|u.csv|'red' = password.lower()", "${a}|u.csv|'****' = password.lower()"),
        ("Read Data", "${a}|u.csv|password == 'red", "${a}|u.csv|password == '****"),
        ("Read Data", "${a}|u.csv|len(pin) == 4;pin != '';passenger == 'Ana'", None),
        ("Condition", "${pin} == 4821|Token is valid", "${pin} == ****|Token is valid"),
        ("Evaluate", "${ok}|'yes' if ${token} else 'no'", None),
    ],
)
def test_cells_that_may_hold_a_secret_are_not_shown(keyword, cells, shown):
    assert "|".join(shown_cells(Step(keyword, tuple(cells.split("|"))))) == (shown or cells)
