"""The matcher's word lists and the guards' must not contradict each other."""

import re
from itertools import permutations

import pytest

from optics import lexicon
from optics.safety.guards import Guards
from optics.safety.intent import Intent, names_a_password
from optics.screen import Node
from optics.secrets import is_secret_name


def refusal(step, label, **attributes):
    button = Node(role="button", name=label, text=label, clickable=True, attributes=attributes)
    return Guards(Intent((step,))).against_press(button)


def test_the_guards_refuse_no_synonym():
    groups = [[wording.strip() for wording in line.split(",")] for line in lexicon.SYNONYMS.strip().splitlines()]
    pairs = [pair for group in groups for pair in permutations(group, 2)]
    assert len(pairs) > 300
    assert [pair for pair in pairs if refusal(*pair)] == []


@pytest.mark.parametrize("label", ["Send to all", "Send invoice", "Resend", "Publish"])
def test_a_synonym_allows_no_more_than_itself(label):
    assert "sends" in str(refusal("Submit", label))


def test_only_a_label_with_words_can_be_a_synonym():
    assert "deletes" in str(refusal("✎", "🗑"))
    assert "sends" in str(refusal("Submit", "Go", **{"data-testid": "send-money"}))


def test_a_word_that_only_looks_negated_is_no_opposite():
    assert refusal("Play", "Display") is None
    assert "opposite" in str(refusal("Connect", "Disconnect"))


@pytest.mark.parametrize("name", ["password", "newPassword", "Passwort", "user_pwd", "PIN", "pw", "passphrase"])
def test_the_name_of_a_password_is_that_of_a_secret(name):
    assert names_a_password(name)
    assert is_secret_name(name)


def test_a_test_id_that_a_locator_may_name_is_one_for_the_matcher():
    assert all(re.fullmatch(lexicon.TEST_ID_PATTERN, name) for name in lexicon.TEST_ID_ATTRIBUTES)
