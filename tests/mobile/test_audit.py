"""An audit on a phone, which shows no requests."""

from rig.phone import App


def test_each_test_has_its_last_action_left_out(android):
    kit = android.kit
    paid = kit.screen("Shop", kit.text("Paid", 200))
    checks = {"sound": "Paid", "weak": "Shop"}
    bill = kit.screen("Shop", kit.button("Pay", 200))
    cases = {
        name: (App(bill, then={"tap": paid}), ["Press Element | Pay", f"Assert Presence | {text} | 3000"])
        for name, text in checks.items()
    }
    android.load(cases)

    outcome = android.project.optics("audit", "--json", exits=1)

    assert [(each["fault"], each["noticed"]) for each in outcome.json] == [("no_action", True), ("no_action", False)]
    assert "such as 'Paid'" in outcome.stderr
    assert [len(android.events(name)) for name in cases] == [1, 1]
