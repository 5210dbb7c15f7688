import pytest

from optics.live.recording import Recording
from optics.live.secret_vars import SecretReplacer
from optics.project.model import ElementValue, Step
from optics.secrets import Secrets
from optics.variables import Variables


@pytest.mark.parametrize(
    ("secret", "keyword", "cells", "kept"),
    [
        ("1234", "Enter Text", ["PIN", "1234<enter>"], ["PIN", "${pin}<enter>"]),
        ("1234", "Enter Text", ["Order", "no. 12345"], ["Order", "no. 12345"]),
        ("tiger lily", "Enter Text", ["Code", "text=@:tiger lily"], ["Code", "text=${secret}"]),
        ("password", "Enter Text", ["Password", "password"], ["Password", "${secret}"]),
        ("password", "Enter Text", ["Code", "${password_hint}"], ["Code", "${password_hint}"]),
        ("abc-123", "Launch App", ["shop.test/?token=abc-123"], ["shop.test/?token=${token}"]),
        ("p@ss word", "Launch App", ["http://ana:p%40ss%20word@shop.test"], ["${secret}"]),
        ("open sesame", "Enter Text", ["Code", "open sesame"], ["Code", "${phrase}"]),
        ("pa${x}ss", "Enter Text", ["Code", "pa$${x}ss"], ["Code", "${secret}"]),
    ],
)
def test_a_secret_becomes_a_variable_with_the_same_meaning(secret, keyword, cells, kept):
    elements = {"phrase": [ElementValue("@:open sesame")], "password_hint": [ElementValue("x")]}
    variables = Variables(elements, Secrets([secret]))
    hidden = SecretReplacer(variables, Recording()).step(Step(keyword, tuple(cells)))
    assert list(hidden.cells) == kept
    assert variables.fill(kept[-1]) == variables.fill(cells[-1].replace("@:", ""))
