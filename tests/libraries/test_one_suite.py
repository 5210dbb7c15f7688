"""One suite in plain words, on the same page of controls in four component libraries."""

import pytest
from rig.libraries import page_of
from rig.scenes import Scene, Stage

# Each test has its steps, what the app must say that it did, and the failure of its last step if that is a near miss.
SUITE = {
    "A booking is made": (
        [
            "Assert Text | Country | Spain",
            "Select Dropdown Option | Country | Belgium",
            "Select Dropdown Options | Extras | Insurance|Signature",
            "Select Dropdown Option | City | York",
            "Enter Text | Delivery date | 2030-12-31",
            "Set Checkbox | Gift wrap | on",
            "Enter Number | Volume | 65",
            "Assert Text | Country | Belgium",
            "Assert Text | City | York",
            "Assert Text | Delivery date | 2030-12-31",
            "Assert Text | Volume | 65",
            "Is Element | Gift wrap | checked",
            "Press Element | Book",
            "Assert Visibility | Booking saved | 5",
            "Assert Text | Country | Spain | 0",
        ],
        ["booked Belgium, Insurance+Signature, York, 2030-12-31, true, 65"],
        "but got 'Belgium'",
    ),
    "A customer is edited in a dialog": (
        [
            "Press Element | Customers",
            "Press Element | row=Acme Ltd UK >> Edit",
            "Is Element | Active | unchecked",
            "Assert Text | Name | Acme Ltd UK",
            "Enter Text | in=Edit customer >> Name | Acme North",
            "Set Checkbox | Active | on",
            "Press Element | Save",
            "Assert Visibility | Customer saved | 5",
            "Assert Text | row=Acme North >> column=Status | Active",
            "Assert Count | row=Paused | 0",
            "Assert Count | row=Active | 2 | 0",
        ],
        ["saved 2, Acme North, Active"],
        "but got '3'",
    ),
    "The grid is sorted, and a row deleted from its menu": (
        [
            "Press Element | Customers",
            "Assert List | column=Name | Bolt Inc|Acme Ltd UK|Acme Ltd",
            "Press Element | Name",
            "Assert List | column=Name | Acme Ltd|Acme Ltd UK|Bolt Inc",
            "Press Element | row=Acme Ltd >> More",
            "Press Element | Delete",
            "Assert List | column=Status | Paused|Active",
            "Assert Count | Edit | 2",
            "Assert List | column=Status | Active|Paused | 0",
        ],
        ["deleted 3"],
        "Only the order differs",
    ),
    "An option that is not there is not chosen": (["Select Dropdown Option | City | Alegre | 4"], [], "no option"),
    "A slider does not stop between its steps": (["Enter Number | Volume | 63"], [], "E0401"),
}
SAID_BY_APP = ("booked", "saved", "deleted")


@pytest.fixture(scope="module", params=["mui", "antd", "bootstrap", "ui5"])
def played(request, tmp_path_factory, slow):
    folder = tmp_path_factory.mktemp(request.param)
    stage = Stage(folder)
    try:
        page = page_of(request.param, stage.site, folder)
        stage.project.configure(wait=5)
        yield stage.play({name: Scene(page, steps, fails=fails) for name, (steps, _, fails) in SUITE.items()})
    finally:
        stage.site.stop()


@pytest.mark.parametrize("name", SUITE)
def test_plain_words(played, name):
    played[name].verify()
    *earlier, _ = played[name].result["steps"]
    assert [(step["status"], step["healed"]) for step in earlier] == [("passed", False)] * len(earlier)
    assert [event for event in played[name].events if event.startswith(SAID_BY_APP)] == SUITE[name][1]
