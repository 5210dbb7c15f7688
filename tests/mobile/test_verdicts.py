"""On a phone too, a pass means that the app works: toasts, cut sources, blocks of text, waiting and typing."""

import pytest
from rig.phone import App
from rig.phone_screens import Android
from rig.selection import needed_of

PASSWORD = "hunter2-secret"
PAY = "Press Element | Pay"
PASSES = ""
WHOLE = (0, 100, 390, 600)


def nested(kit, depth, *content):
    """A screen with this content at that depth of its source."""
    around_content = 1 if kit.name == "android" else 2
    for _ in range(depth - around_content - 1):
        content = [kit.group(WHOLE, *content)]
    return kit.screen("Deep", *content)


def in_turn(*sources):
    """For `App.then`: each screen is read twice before the next comes, so that no case depends on a clock."""
    return lambda phone: phone.show_in_turn(source for source in sources for _ in range(2))


def seeing_cases(kit):
    def shop(*content):
        return kit.screen("Shop", *content)

    stacked = (kit.text("Rated 0", 200), kit.text("items in cart: 3", 230))
    line = (kit.label("Your total", (20, 200, 100, 20)), kit.label("12 EUR today", (200, 202, 100, 20)))
    cards = (
        kit.group(
            (x, 200, 150, 60), *(kit.label(words, (x, 200 + 30 * place, 150, 20)) for place, words in enumerate(texts))
        )
        for x, texts in ((20, ("Tea", "Rated 0")), (200, ("items in cart", "3")))
    )
    return {
        "two-blocks": (shop(*stacked), ["Assert Presence | 0 items in cart | 0"], "E0201"),
        "two-columns": (shop(*cards), ["Assert Presence | 0 items in cart | 0"], "E0201"),
        "two-items": (
            shop(kit.rows(kit.row("Rated 0", 100), kit.row("items in cart", 160))),
            ["Assert Presence | 0 items | 0"],
            "E0201",
        ),
        "one-item": (
            shop(kit.rows(kit.row("Main battery", 100, kit.text("80% left", 135)))),
            ["Assert Presence | battery 80% | 0"],
            PASSES,
        ),
        "one-line": (shop(*line), ["Assert Presence | total 12 EUR | 0"], PASSES),
        "speck": (shop(kit.label("Paid", (20, 200, 1, 1))), ["Assert Presence | Paid | 0"], "hidden"),
        "parked": (shop(kit.label("Paid", (900, 200, 100, 20))), ["Assert Presence | Paid | 0"], "hidden"),
    }


def waiting_cases(kit):
    def bill(*more):
        return kit.screen("Bill", kit.text("Due: 12", 150, "due"), kit.button("Pay", 200), *more)

    spinning, declined = bill(kit.progress()), bill(kit.text("Declined", 300))
    paid = kit.screen("Receipt", kit.text("Due: 0", 150, "due"))
    filling = [bill(kit.progress(share)) for share in (10, 40, 70)]
    absent = "Assert Absence | Declined | 0"
    return {
        "about-to-be-left": (
            App(bill(), {"tap": in_turn(*[spinning] * 3, paid)}),
            [PAY, "Assert Text | id=due | Due: 12 | 0"],
            "Due: 0",
        ),
        "read-after-spinner": (
            App(bill(), {"tap": in_turn(spinning, paid)}),
            [PAY, "Get Text | id=due | store_as=due", "Assert Equality | ${due} | Due: 0"],
            PASSES,
        ),
        "spinner-itself": (
            App(bill(), {"tap": in_turn(spinning, paid)}),
            [PAY, "Assert Presence | role=progressbar | 0"],
            PASSES,
        ),
        "error-after-spinner": (App(bill(), {"tap": in_turn(*[spinning] * 3, declined)}), [PAY, absent], "Declined"),
        "error-after-bar": (App(bill(), {"tap": in_turn(*filling, declined)}), [PAY, absent], "Declined"),
        "endless-spinner": (App(bill(), {"tap": spinning}), [PAY, absent], "still busy with a progress indicator"),
        "earlier-spinner": (spinning, [PAY, absent], PASSES),
        "standing-bar": (App(bill(), {"tap": filling[0]}), [PAY, absent], PASSES),
    }


def typing_cases(kit):
    def form(name="", city="", secret="", *more):
        fields = kit.field("Name", 120, value=name), kit.field("City", 180, value=city)
        return kit.screen("Form", *fields, kit.field("Password", 240, value=secret, password=True), *more)

    def code(*digits):
        boxes = (kit.field(f"Digit {n}", 120, value=digit, x=20 + 60 * n, width=50) for n, digit in enumerate(digits))
        return kit.screen("Code", *boxes)

    def answering(source, start=None):
        return App(start or form(), dict.fromkeys(("Name=", "Password=", "Digit", "type"), source))

    enter, enter_password = "Enter Text | Name | Ana Lima", f"Enter Text | Password | {PASSWORD}"
    direct = ["Press Element | Name", "Enter Text Direct | Ana"]
    return {
        "reformatted": (answering(form("ANA-LIMA")), [enter], PASSES),
        "as-it-was": (answering(form("12.00"), form("12.00")), ["Enter Text | Name | 12"], PASSES),
        "shown-late": (answering(lambda phone: phone.show_in_turn([form(), form("Ana Lima")])), [enter], PASSES),
        "copied": (answering(form("Ana Lima", "Ana Lima")), [enter], PASSES),
        "cut-short": (answering(form("Ana")), [enter], PASSES),
        "made-a-tag": (answering(form("", "", "", kit.text("Ana Lima", 300))), [enter], PASSES),
        "moved-on": (answering(kit.screen("Welcome")), [enter], PASSES),
        "code-boxes": (answering(code("4", "7"), code("", "")), ["Enter Text | Digit 0 | 47"], PASSES),
        "thrown-away": (answering(form("", "", "", kit.text("Required", 300))), [enter], "threw away the text for"),
        "put-back": (answering(form("Bert"), form("Bert")), [enter], "threw away"),
        "put-back-tenfold": (answering(form("10"), form("10")), ["Enter Text | Name | 1"], "threw away"),
        "only-a-mask": (answering(form("(___)")), [enter], "threw away"),
        "appended": (answering(form("BertAna Lima"), form("Bert")), [enter], "kept its old text"),
        "elsewhere": (answering(form("", "Ana Lima")), [enter], "went into textbox 'City'"),
        "half-elsewhere": (answering(form("Ana ", "Lima")), [enter], "went into textbox 'City'"),
        "password": (form(), [enter_password, enter_password], PASSES),
        "password-lost": (answering(form()), [enter_password], "threw away"),
        "password-beside": (answering(form("", PASSWORD[3:], "•••")), [enter_password], "went into textbox 'City'"),
        "cleared": (form("Bert"), ["Clear Element Text | Name"], PASSES),
        "direct": (form(), direct, PASSES),
        "direct-password": (form(secret="••"), ["Press Element | Password", "Enter Text Direct | xyz"], PASSES),
        "direct-lost": (App(form(), {"type": lambda phone: phone.put("Name", "")}), direct, "threw away"),
        "direct-no-focus": (form(), direct[1:], "no field has the focus"),
        "direct-in-a-game": (kit.screen("Game"), direct[1:], PASSES),
    }


def depth_cases(kit):
    """In this order, since the session keeps the depth that it has asked for."""
    usual, deeper = (70, 200) if kit.name == "android" else (50, 62)
    error, absent = kit.text("Declined", 200), "Assert Absence | Declined | 0"
    return {
        "shallow": (nested(kit, usual - 1, kit.text("Paid", 200)), [absent], PASSES),
        "below-the-cut": (
            nested(kit, usual + 1, error),
            [absent],
            "'Declined''",
        ),
        "deep-and-clean": (
            nested(kit, deeper - 1, kit.text("Paid", 200)),
            [absent, "Assert Presence | Paid | 0"],
            PASSES,
        ),
        "too-deep": (
            nested(kit, deeper + 1, error),
            ["Is Element | Declined | invisible | 0"],
            f"cut at depth {deeper}",
        ),
    }


def cases(kit):
    """By name: the screen, the steps, and a part of the failure."""
    return seeing_cases(kit) | waiting_cases(kit) | typing_cases(kit) | depth_cases(kit)


@pytest.fixture(scope="module")
def ran(bench):
    ran = needed_of(cases(bench.kit))
    bench.configure({"element_timeout_ms": 3000, "settle_timeout_ms": 100})
    bench.run(ran)
    return ran


def assert_verdict(bench, name, failure):
    assert failure in bench.failure(name) if failure else bench.failure(name) == ""


@pytest.mark.parametrize("name", cases(Android()))
def test_case(bench, ran, name):
    assert_verdict(bench, name, ran[name][2])


def test_a_text_that_is_cut_short_is_on_record_and_no_part_of_a_password_is(bench, ran):
    assert "holds only a part of the text" in str(bench.project.tests["cut-short"])
    assert "holds only a part of the text" not in str(bench.project.tests["code-boxes"])
    written = bench.project.files("execution_output", ".optics")
    assert any(name.startswith("execution_output/captures/password-beside") for name in written)
    assert [name for name, data in written.items() if PASSWORD[3:].encode() in data] == []


def test_toasts_are_seen_by_checks_and_error_screens(android):
    def toasting(text):
        return App(
            android.kit.screen("Bill", android.kit.button("Pay", 200)), {"tap Pay": lambda phone: phone.toast(text)}
        )

    toasts = {
        "present": (
            toasting("Thank you"),
            [PAY, "Assert Visibility | Thank you | 0", "Assert Text | android.widget.Toast | Thank you | 0", PAY],
            PASSES,
        ),
        "not-absent": (toasting("Card expired"), [PAY, "Assert Absence | Card expired | 0"], "status 'Card expired'"),
        "not-pressed": (toasting("Undo"), [PAY, "Press Element | Undo"], "a toast, which takes no touch"),
        "error": (toasting("Payment failed"), [PAY], "shows the error"),
        "error-that-went": (
            toasting("Payment failed"),
            [PAY, "Assert Absence | Payment failed | 20"],
            "shows the error",
        ),
        "next-test": (toasting(""), [], PASSES),
    }
    android.project.write("errors.csv", "error_code,match_string\nE1,Payment failed\n")
    android.run(toasts, exits=1)
    for name, (*_, failure) in toasts.items():
        assert_verdict(android, name, failure)
    assert (android.events("present"), android.events("not-pressed")) == (["tap Pay"] * 2, ["tap Pay"])


@pytest.mark.parametrize(("capabilities", "depth"), [({"appium:settings[snapshotMaxDepth]": 30}, 30), ({}, 70)])
def test_a_depth_that_the_user_chose_or_the_device_can_bear_is_kept(android, capabilities, depth):
    android.phone.overflows_at = 100
    android.configure(capabilities)
    source = nested(android.kit, 120, android.kit.text("Declined", 200))
    android.run({"deep": (source, ["Assert Presence | Deep | 0", "Assert Absence | Declined | 0"])}, exits=1)
    assert f"cut at depth {depth}. Raise the capability appium:settings[snapshotMaxDepth]" in android.failure("deep")
    assert android.phone.settings == {"snapshotMaxDepth": depth}
