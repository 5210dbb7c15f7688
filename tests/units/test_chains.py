"""How a locator with scopes is read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optics.errors import OpticsError
from optics.locator import parse_locator, text_locator, with_prefix
from optics.words import tidy


def parts_of(written):
    locator = parse_locator(written)
    return [(part.kind.value, part.value) for part in locator.parts or [locator]]


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("row=O'Brien>>Don't", [("row", "O'Brien"), ("text", "Don't")]),
        ("row=“Acme” >> photo.png", [("row", "Acme"), ("text", "photo.png")]),
        ("row=photo.png", [("row", "photo.png")]),
        ("Home >> Billing", [("text", "Home >> Billing")]),
        ("label=Next >>", [("label", "Next >>")]),
        ("css=[title='a >> b'] >> Edit", [("css", "[title='a >> b']"), ("text", "Edit")]),
        ("css=li >> nth=1", [("css", "li >> nth=1")]),
        ("in=A >> row=B >> C >> D", [("in", "A"), ("row", "B"), ("text", "C >> D")]),
    ],
)
def test_parts(written, parts):
    assert parts_of(written) == parts


@pytest.mark.parametrize("written", ["row= >> Edit", "row=Acme >>", "in=Map >> text_only:Go"])
def test_a_chain_that_cannot_work_is_refused(written):
    with pytest.raises(OpticsError):
        parse_locator(written)


TEXTS = st.lists(st.sampled_from([*"ab \"'\\|=>#/", ">>", "row=", "css="]), min_size=1).map("".join).map(tidy)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS.filter(bool), TEXTS.filter(bool))
def test_any_texts_can_be_written_as_a_chain_and_read_back(row, inner):
    written = f"{with_prefix('row', row)} >> {text_locator(inner)}"
    assert parts_of(written) == [("row", row), ("text", inner)]
