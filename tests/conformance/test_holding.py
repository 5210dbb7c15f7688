"""Every way in which a request can leave a browser is held in a trial, on each driver that can hold requests.

Where nothing can be held, a wrong trial fails its step all the same.
"""

import pytest
from rig.orders import ARCHIVE, ORDER, PRESS, button, new_button, old_button, proved, refused

FORM = "<form method=post action={} {} style=display:inline><input type=file name=scan hidden>{}</form>"
WITH_FILE = "enctype=multipart/form-data"
CLOSE = "'/account/close'"
XHR = f"const call = new XMLHttpRequest(); call.open('POST', {CLOSE}, %s); call.send()"
DID_OTHERWISE = "It sent POST /account/close"
CLOSED = ["POST /account/close"]
LINK = "<a id=it href=/invoices/7>Invoice</a>"

TWO_FORMS = "for (const text of ['a=1', 'b=2']) fetch('/orders', {method: 'POST', body: new URLSearchParams(text)})"


def form(action, control, more=""):
    return ORDER.format(FORM.format(action, more, control))


SCENES = {
    "the same request": proved(new_button(ARCHIVE)),
    "the same form": proved(
        form("/orders/8/archive", "<button>Arşivle</button>", WITH_FILE),
        before=form("/orders/7/archive", "<button id=it>Archive</button>", WITH_FILE),
        writes=["POST /orders/8/archive"],
    ),
    "the same link": proved(
        ORDER.format("<button onclick=\"location = '/invoices/7'\">Fatura</button>"), ORDER.format(LINK), []
    ),
    "two forms' data to one address": proved(new_button(TWO_FORMS), old_button(TWO_FORMS), ["POST /orders"] * 2),
    "fetch": refused(new_button(f"send('POST', {CLOSE})")),
    "other fields": refused(new_button("send('POST', '/orders/7/archive', {refund: 'full'})")),
    "a call": refused(new_button(XHR % "true")),
    "a call that blocks the page": refused(new_button(XHR % "false")),
    "a beacon": refused(new_button(f"navigator.sendBeacon({CLOSE})")),
    "a form": refused(form("/account/close", "<button>Kapat</button>")),
    "a link": refused(ORDER.format("<a href=/account/close>Kapat</a>"), why="GET /account/close"),
    "a new tab": refused(form("/account/close", "<button>Kapat</button>", "target=_blank")),
    "a late request": refused(new_button(f"setTimeout(() => send('POST', {CLOSE}), 1500)")),
    "a sure heal that now deletes": refused(button("Archive", "send('DELETE', '/orders/7')")),
    "the own locator": proved(old_button("send('DELETE', '/orders/7')"), writes=["DELETE /orders/7"], steps=PRESS),
}
SCENES["the own locator"].effects = []

READS_FORM = f'onsubmit="new FormData(this); {ARCHIVE}; return false"'
UNHELD_SCENES = {
    **{name: SCENES[name] for name in ("the same request", "the same form", "the same link")},
    "a form that is only read": proved(form("/account/close", "<button>Arşivle</button>", READS_FORM)),
    "fetch": refused(new_button(f"send('POST', {CLOSE})"), why=DID_OTHERWISE, writes=CLOSED),
    "a form": refused(form("/account/close", "<button>Kapat</button>"), why=DID_OTHERWISE, writes=CLOSED),
}
NEXT_PAGES = dict.fromkeys(("/invoices/7", "/orders/7/archive", "/orders/8/archive", "/account/close"), "<h1>Next</h1>")
on_holding_drivers = pytest.mark.parametrize("stage", ["playwright", "selenium"], indirect=True)


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(UNHELD_SCENES if stage.driver == "appium" else SCENES, NEXT_PAGES)


@on_holding_drivers
@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@on_holding_drivers
@pytest.mark.scenes("a link")
def test_no_page_was_asked_for_that_a_trial_stopped(played, stage):
    assert played["a link"].result["status"] == "failed"
    assert "/account/close" not in stage.site.visits


# Appium's browser here is Chromium, whose driver cannot hold requests.
@pytest.mark.parametrize("stage", ["appium"], indirect=True)
@pytest.mark.parametrize("name", UNHELD_SCENES)
def test_unheld_scene(played, name):
    played[name].verify()
