"""Substitution, expressions and locator classification, on generated text."""

import contextlib
from decimal import Decimal

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from optics.errors import OpticsError
from optics.keywords.evaluation import FORMULA
from optics.keywords.targets import read_target
from optics.locator import IMAGE_SUFFIXES, Kind, parse_locator, text_locator
from optics.project.model import ElementValue
from optics.secrets import MARK, Secrets
from optics.variables import Variables, literal

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.characters(codec="utf-8"), max_size=8).map("".join)


texts = made_of("${a}", "${b}", "${", "}", "$", "'", '"', "\\", "|", "@:", " or ", "1", "\n")
locators = made_of(
    "text=", "css=", "role=", "id:", "div", "#", ".", "/", "(", "[", "]", "a=b", '"', "'", " ", ".png", "\\"
)
formulas = made_of(
    "${a}", "1", "0", ".5", "'x'", "**", "/", "-", "<", "==", "(", ")", "[", "]", ",", ":", " in ", "round"
)
amounts = st.decimals(min_value=-(10**9), max_value=10**9, places=3)


def stored(**values):
    variables = Variables({}, Secrets())
    for name, value in values.items():
        variables.store(name, value)
    return variables


@seeded
@given(texts)
def test_a_stored_value_is_never_substituted_again(value):
    variables = stored(a=value, b="other")
    assert variables.expand("${a}") == [value]
    assert variables.expand("<${a}|${a}>") == [f"<{value}|{value}>"]


@seeded
@given(texts)
def test_any_text_can_be_written_literally(text):
    assert stored(a="1", b="2").fill(literal(text)) == text


@seeded
@given(st.lists(texts.filter(lambda text: not text.startswith(MARK)), min_size=1, max_size=4))
def test_a_whole_cell_stands_for_all_values_and_a_longer_one_for_the_first(values):
    variables = Variables({"a": [ElementValue(literal(value)) for value in values]}, Secrets())
    assert variables.expand("${a}") == values
    assert variables.expand("=${a}") == [f"={values[0]}"]


@seeded
@given(texts)
def test_a_value_in_an_expression_is_data(value):
    variables = stored(a=value)
    assert FORMULA.read("${a}", variables) == FORMULA.read("'${a}'", variables) == value
    assert FORMULA.read("'${a}' == 'something else'", variables) == "False"


@seeded
@given(amounts, amounts)
def test_arithmetic_and_order_agree_with_decimals(a, b):
    variables = stored(a=f"{a:f}", b=f"{b:f}")
    assert Decimal(FORMULA.read("${a} * '${b}' + ${a}", variables)) == a * b + a
    assert FORMULA.read("'${a}' < '${b}'", variables) == str(a < b)


@seeded
@given(formulas, texts)
def test_any_expression_gives_text_or_a_message(written, value):
    with contextlib.suppress(OpticsError):
        assert isinstance(FORMULA.read(written, stored(a=value)), str)


@seeded
@given(locators)
def test_any_value_is_a_locator_or_draws_a_message(written):
    with contextlib.suppress(OpticsError):
        assert parse_locator(written).written == written


@seeded
@given(locators.filter(str.strip))
def test_any_text_can_be_looked_for_as_text(text):
    locator = parse_locator(text_locator(text))
    assert (locator.kind, locator.value) == (Kind.TEXT, text)


@seeded
@given(locators)
def test_the_first_rule_that_fits_decides_the_kind(rest):
    assume(not rest.lower().endswith(IMAGE_SUFFIXES))
    starts = {"/": Kind.XPATH, "(": Kind.XPATH, "css=a": Kind.CSS, "#a": Kind.CSS, "label=a": Kind.LABEL}
    for start, kind in starts.items():
        assert parse_locator(start + rest).kind is kind
        assert parse_locator(f"{start}{rest}.png").kind is Kind.IMAGE
        assert parse_locator(f"text={start}{rest}.png").kind is Kind.TEXT


@seeded
@given(st.lists(st.text(st.characters(categories=["L", "Nd"]), min_size=1), min_size=1, max_size=5).map(" ".join))
def test_plain_words_are_text(words):
    assume(not words.startswith("XCUI"))
    assert parse_locator(words).kind is Kind.TEXT


@seeded
@given(texts.filter(str.strip))
def test_a_value_inside_a_selector_stays_one_string(value):
    [locator] = read_target('role=button[name="${a}"]', stored(a=value)).locators
    assert (locator.kind, locator.value) == (Kind.ROLE, value)
