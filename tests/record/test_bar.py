"""The bar: checks, modules, undoing, the replay, saving, and what the saved test remembers."""

import pytest
from rig.person import Person, centre, open_to_person, saved_modules
from rig.processes import family_of
from rig.terminal import Terminal, pipe
from rig.webdriver import free_port

ORDERS = """<h1>Orders</h1><label>Customer <input id=customer></label>
  <button onclick="fetch('/orders', { method: 'POST' }).then(() => note.textContent = 'Order added')">Add order</button>
  <p id=note></p>"""


@pytest.fixture
def start(playwright, project, site):
    def start(page, *arguments):
        project.configure(wait=2)
        return Person(playwright, project, site.show(page), *arguments)

    return start


def add_order(person):
    person.type("Ana", into="Customer")
    person.click("Add order")
    person.check("Order added")


def test_a_recorded_test_heals_on_its_first_run_and_stops_a_wrong_button(start, project, site):
    with start(ORDERS, "--test", "Order") as person:
        add_order(person)
        person.save()
    recorded = project.files(".optics/memory")

    site.show(ORDERS.replace("'/orders'", "'/refunds'").replace(">Add order<", ">Go ahead<"))
    project.execute(exits=1)
    assert "POST /refunds" not in site.received
    assert project.tests["Order"]["steps"][2]["refused_heal"]["stopped"].endswith("/refunds")

    for name, content in recorded.items():
        project.write(name, content)
    site.show(ORDERS.replace(">Add order<", ">Go ahead<").replace("Customer <", "Client <"))
    project.execute()
    assert [(heal["from"], heal["by"]) for heal in project.heals] == [("Customer", "memory"), ("Add order", "memory")]
    assert project.heals[1]["effect"] == "same"


def test_the_app_and_the_memory_know_nothing_of_the_bar(start, project, site):
    rules = "style-src 'none'; require-trusted-types-for 'script'"
    policy = f'<meta http-equiv="Content-Security-Policy" content="{rules}">'
    page = f"""<script>
        document.head.append(document.createRange().createContextualFragment(`{policy}`));
        addEventListener('pointerdown', ({{ target }}) => tell(`heard ${{target.localName}}`), true);
        addEventListener('keydown', ({{ key }}) => key.length === 1 && tell(`heard ${{key}}`), true);
      </script>
      <br><br><br><br><br><br><button onclick="editor.showModal()">Edit</button>
      <dialog id=editor><button onclick="editor.close(); done.hidden = false">Save</button></dialog>
      <p id=done hidden>Saved</p>"""
    with start(page) as person:
        person.click("Edit")
        person.use_bar("↑")
        person.see("↓")
        person.new_module("Open it")
        person.click("Save")
        person.page.keyboard.press("Control+Shift+Digit1")
        person.see("Click what the test should check")
        person.page.mouse.click(*centre(person.page.get_by_text("Saved")))
        person.see("Assert Presence  Saved")
        person.save("Edit it")
    assert site.events == ["heard button", "pressed Edit", "heard button", "pressed Save"]
    assert saved_modules(project) == {
        "Open it": [f"Launch App | {site.url}/", "Press Element | Edit"],
        "Edit it": ["Press Element | Save", "Assert Presence | Saved"],
    }
    remembered = b"".join(project.files(".optics/memory").values())
    assert b"Edit" in remembered
    assert [words for words in (b"optics-layer", b"Undo", b"Add check") if words in remembered] == []


def test_a_check_is_about_what_was_pointed_at_and_says_when_it_cannot_fail(start, project, site):
    page = """<h1>Invoices</h1><table><tr><th>Invoice<th>Status<th>
      <tr><td>Acme<td>Paid<td><tr><td>Bolt<td id=bolt>Open<td><button onclick="pay()">Pay</button></table>
      <p>Total <b>25.00</b></p><p id=log></p><label><input type=checkbox checked>Remind me</label>
      <div id=toast role=status></div>
      <script>function pay() {
        if (location.hash) return;
        bolt.textContent = 'Paid';
        log.textContent = `Payment taken at ${new Date().toLocaleTimeString()}`;
        toast.textContent = 'Thank you';
        setTimeout(() => toast.textContent = '', 3000);
      }</script>"""
    with start(page, "--test", "Pay") as person:
        person.click("Pay")
        person.use_bar("Save")
        person.see("Nothing is checked")
        person.use_bar("Add a check")
        person.see("Click what the test should check")
        person.page.mouse.click(*centre(person.page.get_by_role("heading"), 0.02))
        person.see("This was so before your last step too")
        person.use_bar("Save")
        person.see("Check something that the step changed")
        person.key("Escape")
        person.use_bar("Undo")
        person.see("Removed Assert Presence")
        person.page.get_by_text("Thank you").wait_for(state="hidden")
        person.use_bar("Add check")
        person.use_bar("Assert Presence Thank you")
        person.check(person.page.locator("#bolt"))
        person.check("Payment taken")
        person.check("Remind me")
        person.check("Acme")
        person.use_bar("Undo")
        person.save()
    assert saved_modules(project)["Pay"][1:] == [
        "Press Element | row=Bolt >> Pay",
        "Assert Presence | Thank you",
        "Assert Text | row=Bolt >> column=Status | Paid",
        "Assert Presence | Payment taken at",
        "Is Element | Remind me | checked",
    ]
    project.execute()
    site.show(page.replace("bolt.textContent = 'Paid';", ""))
    assert "but got 'Open'" in project.execute(exits=1).printed


def test_a_replay_that_fails_is_recorded_again_from_its_step(start, project, site):
    with start(f"<button onclick='more.hidden = false'>More</button><div id=more hidden>{ORDERS}</div>") as person:
        person.click("More")
        person.use_bar("Undo")
        person.see("The app stays as it is")
        add_order(person)
        person.use_bar("Save")
        person.answer("Save the test", "Order", "Replay and save")
        person.follow_replay("Step 2 failed in the replay")
        assert not (project.folder / "modules.csv").exists()
        person.use_bar("Record again from this step")
        person.see("The app is where the replay stopped")
        person.click("More")
        add_order(person)
        site.received.clear()
        assert "The replay passed" in person.save(button="Replay and save").printed
    assert site.received.count("POST /orders") == 1
    assert [step.split(" | ")[1] for step in saved_modules(project)["Order"][1:]] == [
        "More",
        "Customer",
        "Add order",
        "Order added",
    ]


def test_a_test_is_replaced_only_after_a_warning(start, project):
    project.write_tests({"Order": ["Sleep | 0"], "Other": ["Sleep | 0"]})
    before = project.files()
    with start(ORDERS, "--test", "Order") as person:
        add_order(person)
        person.use_bar("New module")
        person.answer("Start a new module", "Other", "Start a new module")
        person.see("There is a module 'Other' already")
        person.use_bar("Cancel")
        person.use_bar("Save")
        person.answer("Save the test", "", "Save")
        person.see("There is a test 'Order' at test_cases.csv:2. Saving under this name replaces it.")
        assert project.files()["modules.csv"] == before["modules.csv"]
        person.key("Tab", "Tab")
        person.page.keyboard.down("Enter")
        person.outcome()
    modules = saved_modules(project)
    assert (len(modules["Order"]), modules["Other"]) == (4, ["Sleep | 0"])


def test_the_projects_hooks_run_around_the_recording_and_its_replay(playwright, project, site):
    tidy = "<button style='position: fixed; bottom: 20px; left: 50%' onclick=\"confirm('Sure?')\">Tidy</button>"
    project.configure(wait=5)
    project.write_tests({"Setup": [f"Launch App | {site.show(ORDERS + tidy)}"], "Teardown": ["Press Element | Tidy"]})
    with Person(playwright, project, "--test", "Order") as person:
        person.context.on("dialog", lambda _: None)
        add_order(person)
        person.save(button="Replay and save")
    assert site.events == ["customer=Ana", "pressed Add order", "pressed Tidy"] * 2
    assert saved_modules(project)["Order"][0] == "Enter Text | Customer | Ana"


@pytest.mark.parametrize("ending", ["Ctrl-C", "closing the window", "a crash of the browser"])
def test_with_no_terminal_the_steps_are_saved_where_they_replace_nothing(start, project, ending):
    project.write_tests({"Order": ["Sleep | 0"]})
    with start(ORDERS, "--test", "Order") as person:
        person.type("Ana", into="Customer")
        if ending == "Ctrl-C":
            printed = person.interrupt().printed
        elif ending == "a crash of the browser":
            person.see("Ana")
            for process in family_of(person.process):
                if "--headless=new" in process.cmdline():
                    process.kill()
            printed = person.outcome().printed
        else:
            person.page.close()
            printed = person.outcome().printed
    assert "the test 'Order 2' checks nothing" in printed
    modules = saved_modules(project)
    assert (modules["Order"], modules["Order 2"][1:]) == (["Sleep | 0"], ["Enter Text | Customer | Ana"])
    assert b"Customer" in b"".join(project.files(".optics/memory").values())


def test_at_a_terminal_it_offers_a_replay_when_the_window_is_closed(playwright, project, site):
    project.configure(wait=2)
    port = open_to_person(project)
    with Terminal(project, site.show(ORDERS), command="record", has_prompt=False) as terminal:
        terminal.see("Recording.")
        person = Person(playwright, project, process=terminal.process, port=port)
        add_order(person)
        terminal.see("4 Assert Presence Order added")
        person.page.close()
        person.browser.close()
        terminal.see("Replay it first? [Y/n]")
        terminal.press("\r")
        terminal.see("The replay passed. Name of the test [Recorded test]")
        terminal.press("Order\r")
        terminal.see("Saved 'Order' with 4 steps")
        assert terminal.exit_code() == 0
    assert site.received.count("POST /orders") == 2


def test_live_recovers_the_steps_and_modules_of_a_recording_that_was_killed(start, project):
    with start(ORDERS) as person:
        person.type("Ana", into="Customer")
        person.new_module("Name the customer")
        person.click("Add order")
        person.see("3 steps")
        person.process.kill()
        person.process.wait()
    assert "Recovered 3 unsaved steps" in pipe(project, "/save Order")
    assert {name: len(steps) for name, steps in saved_modules(project).items()} == {"Name the customer": 2, "Order": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give the app's address"),
        (["http://127.0.0.1:{port}"], "cannot open"),
        (["the shop"], "is not a web address"),
    ],
)
def test_an_app_that_cannot_be_opened_is_an_error(project, arguments, words):
    open_to_person(project)
    before = project.files()
    assert words in project.optics("record", *(each.format(port=free_port()) for each in arguments), exits=2).printed
    assert project.files() == before


@pytest.mark.slow
def test_it_says_what_it_needs(project):
    project.env = {name: value for name, value in project.env.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    assert "record opens a window" in project.optics("record", "localhost", exits=2).printed
    project.configure(driver_sources=["appium"])
    assert "For a phone, use 'optics live'" in project.optics("record", exits=2).printed
