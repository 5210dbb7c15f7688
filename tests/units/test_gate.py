"""Rules of the gate that need no app. tests/conformance/test_gate.py has those that do."""

import pytest

from optics.keywords.registry import find_keyword
from optics.locate.query import Interaction
from optics.safety.action import ActionToCheck, ElementUse, Origin, TextToType
from optics.safety.gate import Gate
from optics.safety.intent import Intent
from optics.safety.refusal import RefusalKind
from optics.screen import Node, Screen


class Showing:
    def __init__(self, screen):
        self.screen = lambda: screen


def typing(field, text, sentence="", origin=Origin.AUTHORING):
    screen = Screen([*field.lineage()])
    action = ActionToCheck(origin, find_keyword("Enter Text"), screen, (ElementUse(field, Interaction.TYPE),), text)
    return Gate(Showing(screen), Intent(prose=(sentence,), permits_risks=False)).check(action)


def field(name, **attributes):
    return Node(role="textbox", name=name, editable=True, attributes=attributes, handle=name)


@pytest.mark.parametrize("secret", ["password", "newpassword", "db_pwd"])
@pytest.mark.parametrize("identity", ["email", "passwordless-email", "forgotpassword_email"])
def test_a_password_goes_into_no_plain_field_that_only_mentions_one(secret, identity):
    password = TextToType(is_secret=True, names=secret)
    assert typing(field("Email", id=identity), password).kind is RefusalKind.SECRET
    assert typing(field("Password", id=identity), password) is None


def test_a_person_is_asked_about_a_risk_before_an_opposite():
    form, last_name = Node(tag="form", handle="form"), field("Last name")
    form.adopt(last_name)
    form.adopt(Node(role="button", name="Pay", clickable=True, attributes={"type": "submit"}, handle="pay"))

    def kind(text):
        return typing(last_name, text, "Type Ana as the first name", Origin.PLAIN_ENGLISH).kind

    assert kind(TextToType()) is RefusalKind.OPPOSITE
    assert kind(TextToType(keys=("Enter",))) is RefusalKind.RISKY
