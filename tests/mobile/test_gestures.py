"""Gestures on a phone, and reaching a row of a small list or one that is covered."""

import pytest
from rig.phone import App
from rig.phone_screens import Android
from rig.selection import needed_of


def cases(kit):
    """By name: the screen, the steps, the events that must arrive, and a part of the failure if it must fail."""

    def tasks(*names, top=200):
        return kit.screen("Tasks", kit.rows(*(kit.row(name, top + 60 * place) for place, name in enumerate(names))))

    def settings(on):
        return kit.screen("Settings", kit.rows(kit.row("Wi-Fi", 160, kit.switch("Wi-Fi", 160, on=on))))

    def scroller(box, *content):
        if kit.name == "android":
            return kit.view("ScrollView", box, *content, scrollable=True)
        return kit.view("ScrollView", box, *content)

    def small_list(name):
        rows = scroller((0, 300, 390, 200), kit.row(name, 300), kit.row("Other", 360))
        return kit.screen("Bills", scroller((0, 100, 390, 700), kit.text("Invoices", 270), rows))

    def under_banner(y):
        box = (0, 500, 390, 300)
        banner = kit.view("FrameLayout", box, clickable=True) if kit.name == "android" else kit.view("Toolbar", box)
        return kit.screen("List", scroller((0, 100, 390, 700), kit.row("Legal", y)), banner)

    drag = ["Drag Element | Milk | Eggs"]
    carried = ["carry 195,230 to 195,290"]
    turn_on = "Set Checkbox | Wi-Fi | on"
    scroll = "Scroll Until Element Appears | March | down | 20"
    short_step = ["drag 195,460 to 195,340"]
    return {
        "presses": (
            tasks("Milk"),
            ["Double Press Element | Milk", "Long Press Element | Milk"],
            ["double tap Milk", "hold Milk"],
        ),
        "right-press": (tasks("Milk"), ["Right Press Element | Milk"], [], "E0105"),
        "drag": (App(tasks("Milk", "Eggs", "Tea"), {"carry": tasks("Eggs", "Milk", "Tea")}), drag, carried),
        "drag-in-vain": (tasks("Milk", "Eggs"), drag, carried, "changed nothing"),
        "drag-that-scrolls": (
            App(tasks("Milk", "Eggs"), {"carry": tasks("Milk", "Eggs", top=260)}),
            drag,
            carried,
            "only scrolled",
        ),
        "switch": (App(settings(on=False), {"tap": settings(on=True)}), [turn_on, turn_on], ["tap Wi-Fi"]),
        "stuck-switch": (settings(on=False), [turn_on], ["tap Wi-Fi"], "but got 'off'"),
        "small-list": (App(small_list("January"), {"drag": small_list("March")}), [scroll], short_step),
        "named-list": (
            App(small_list("January"), {"drag": small_list("March")}),
            [f"{scroll} | within=Invoices"],
            short_step,
        ),
        "covered": (
            App(under_banner(600), {"drag": under_banner(360)}),
            ["Press Element | Legal"],
            ["drag 195,420 to 195,180", "tap Legal"],
        ),
    }


@pytest.fixture(scope="module")
def ran(bench):
    ran = needed_of(cases(bench.kit))
    bench.run(ran)
    return ran


@pytest.mark.parametrize("name", cases(Android()))
def test_case(bench, ran, name):
    _, _, events, *fails = ran[name]
    assert fails[0] in bench.failure(name) if fails else bench.failure(name) == ""
    assert bench.events(name) == events
