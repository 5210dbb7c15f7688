import pytest

from optics.locate.query import Target
from optics.locator import parse_locator
from optics.safety.guards import Guards
from optics.safety.intent import Intent
from optics.screen import Node


def objection(locator, name, *, instruction="", risky=(), **attributes):
    intent = Intent.of(Target((parse_locator(locator),)), instruction=instruction)
    button = Node(tag="button", role="button", name=name, text=name, clickable=True, attributes=attributes)
    return str(Guards(intent, risky).against_press(button) or "")


@pytest.mark.parametrize(
    ("step", "candidate"),
    [
        ("Sign in", "Log in"),
        ("Sign in", "Submit"),
        ("Next", "Continue"),
        ("Delete", "Remove"),
        ("Delete photo", "Remove photo"),
        ("css=#delete-btn", "Remove"),
        ("Log out", "Sign out"),
        ("Place order", "Pay now"),
        ("Cart", "Payment options"),
        ("Check out", "Checkout"),
        ("Sound", "Sound Volume, Do Not Disturb"),
        ("How to pay less", "How to pay less"),
    ],
)
def test_allowed(step, candidate):
    assert objection(step, candidate) == ""


@pytest.mark.parametrize(
    ("step", "candidate", "why"),
    [
        ("Upload photo", "Delete", "deletes"),
        ("Delete photo", "Delete order", "deletes"),
        ("Delete", "Delete account", "deletes"),
        ("Remove", "Remove all", "deletes"),
        ("//tr[td='Remove me']//a[.='Edit']", "Remove", "deletes"),
        ("Speichern", "Konto löschen", "deletes"),
        ("保存", "删除账户", "deletes"),
        ("Continue", "Pay now", "pays"),
        ("Save draft", "Send", "sends"),
        ("Sign in", "Log out", "signs out"),
        ("Sign in", "Sign up", "opposite"),
        ("css=#login", "Create account", "opposite"),
        ("Accept", "Decline", "opposite"),
        ("Next", "Back", "opposite"),
        ("Save", "Don’t save", "opposite"),
        ("Continue", "Do not continue", "opposite"),
        ("Follow", "Unfollow", "opposite"),
        ("Billing address", "Shipping address", "opposite"),
    ],
)
def test_refused(step, candidate, why):
    assert why in objection(step, candidate)


def test_an_icon_is_known_by_its_marks():
    assert "deletes" in objection("Edit", "", **{"class": "icon icon-trash"})
    assert "signs out" in objection("Profile", "Ana", href="/accounts/logout/")


def test_an_instruction_can_mean_a_risk_but_not_by_denying_it():
    assert objection("css=#x", "Delete draft", instruction="Delete the draft") == ""
    assert "deletes" in objection("css=#x", "Delete draft", instruction="Keep it, and do not delete the draft")


def test_risky_words_add_to_the_guard():
    assert "risky_words" in objection("Open", "Archive", risky=["archive"])
    assert objection("Archive it", "Archive", risky=["archive"]) == ""
