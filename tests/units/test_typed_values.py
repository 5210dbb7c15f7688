import re
from urllib.parse import quote, quote_plus

from hypothesis import given, settings
from hypothesis import strategies as st

from optics.heal.redaction import Redactor
from optics.heal.typed_values import TypedValues
from optics.screen import Node, Screen
from optics.secrets import Secrets

TEXTS = st.text("abAB1 -_é%+", max_size=12)


def by_one_pattern(typed, text):
    tokens = {
        spelling.lower(): token
        for value, token in typed.values.items()
        for spelling in (value, quote(value, safe=""), quote_plus(value))
    }
    longest_first = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True))) or "(?!)"
    pattern = rf"(?<![^\W_])(?:{longest_first})(?![^\W_])"
    return re.sub(pattern, lambda found: tokens[found[0].lower()], text, flags=re.IGNORECASE)


@settings(derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4), st.data())
def test_each_value_is_replaced_where_it_stands_as_whole_words(values, data):
    typed = TypedValues()
    for value in values:
        typed.add(value)
    pieces = st.one_of(TEXTS, *(st.sampled_from([value, value.upper(), quote_plus(value)]) for value in values))
    text = "".join(data.draw(st.lists(pieces, max_size=5)))
    assert typed.replaced_in(text) == by_one_pattern(typed, text)


def test_a_screen_that_was_redacted_before_loses_what_has_become_known_since():
    secrets = Secrets()
    redactor = Redactor(secrets)
    screen = Screen([Node(text=text) for text in ("Ana Lee", "Ana Moss", "Ben Ash", "key hidden-horse")])

    def texts():
        return [node.text for node in redactor.screen(screen).nodes]

    redactor.typed("Ana Lee")
    assert texts() == ["⟨typed 1⟩", "Ana Moss", "Ben Ash", "key hidden-horse"]
    redactor.typed("Ana Moss")
    assert texts() == ["⟨typed 1⟩", "⟨typed 2⟩", "Ben Ash", "key hidden-horse"]
    redactor.typed("Ben Ash")
    assert texts() == ["⟨typed 1⟩", "⟨typed 2⟩", "⟨typed 3⟩", "key hidden-horse"]
    secrets.add("hidden-horse")
    assert texts() == ["⟨typed 1⟩", "⟨typed 2⟩", "⟨typed 3⟩", "key ****"]
    redactor.end_test(lasting=False)
    assert texts() == ["Ana Lee", "Ana Moss", "Ben Ash", "key ****"]


def test_a_copy_for_a_heal_stays_whole_while_others_are_made():
    redactor = Redactor(Secrets())
    redactor.typed("Ana Lee")
    row, cell = Node(text="Ana Lee"), Node(text="Ana Lee")
    row.adopt(cell)
    for_a_heal = redactor.screen(Screen([row, cell]))
    for _ in range(2):
        for_learning = redactor.screen(Screen([row, cell], is_for_learning=True))
    for copy in (for_a_heal, for_learning):
        assert [node.text for node in copy.nodes[1].lineage()] == ["⟨typed 1⟩"] * 2
