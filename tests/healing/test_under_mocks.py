"""What an action did under a mock is not remembered, and confirms no heal."""

from rig.orders import ARCHIVE, PRESS, button, new_button, old_button

MOCK = "Mock Request | */archive | 503"


def run(project, site, page, *steps, exits=0):
    project.write_tests({"Archive": [f"Launch App | {site.show(page)}", *steps]})
    return project.execute(exits=exits)


def remembered(project):
    return str(project.files(".optics/memory"))


def test_a_mock_teaches_nothing_and_proves_nothing(project, site):
    run(project, site, old_button(ARCHIVE), MOCK, *PRESS)
    assert "/archive" not in remembered(project)
    run(project, site, old_button(ARCHIVE), *PRESS)
    assert "/archive" in remembered(project)

    run(project, site, button("Archive", ARCHIVE), MOCK, *PRESS)
    assert [heal["confirmed"] for heal in project.heals] == [False]

    project.write_tests(
        {
            "Archive": [
                f"Launch App | {site.show(new_button('send(`POST`, `/close`)'))}",
                "Mock Request | /close",
                *PRESS,
            ],
        },
    )
    assert "POST /close, which the step never sent, so that was stopped" in project.execute(exits=1).printed
    assert "POST /close" not in site.received
