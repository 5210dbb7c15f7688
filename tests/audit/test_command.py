"""The command around an audit: what it leaves alone, its page, its exit codes, and stopping it."""

import signal

from bs4 import BeautifulSoup
from rig.notes import HONEST, HOPEFUL
from rig.processes import family_of, wait_for, wait_until_gone

SAVING = ["Press Element | Save", "Assert Presence | Saved"]


def page_of(project):
    return BeautifulSoup((project.output / "audit.html").read_text(encoding="utf-8"), "html.parser")


def test_it_heals_nothing_and_leaves_every_file_as_it_was(notes, project, model):
    strategy = {"strategy": "adaptive_heal", "auto_approve": True}
    project.use_model(model, ai_self_heal=True, self_maintenance=strategy, trace="always", file_log=True)
    button = HONEST.replace("<button", "<button id=save")
    steps = ["Press Element | #save", "Assert Presence | Saved"]
    project.write_tests({"Moved": [notes.opening("a", button), *steps], "Same": [notes.opening("b", HONEST), *SAVING]})
    project.execute()
    notes.opening("a", HONEST)
    before = project.files(".")

    outcome = project.optics("audit", exits=1)

    assert "Moved fails without a fault." in outcome.stdout
    assert "An audit heals nothing." in outcome.stdout
    assert "1 test fails with no fault, 2 of 2 faults noticed, in 4 runs" in outcome.stdout
    assert model.prompts == []
    after = project.files(".")
    del after["execution_output/audit.html"]
    assert after == before


def test_the_page_shows_no_secret_and_runs_no_text(notes, project):
    markup = "<img src=x onerror=alert(1)>"
    shown = "say('Hello ' + key.value); list.textContent = note.value"
    page = f"""<label>Key <input id=key type=password></label><button onclick="{shown}; add()">Save</button>"""
    steps = [notes.opening("a", page), "Enter Text | Key | ${key}", "Enter Text | Note | ${note}", SAVING[0]]
    project.write_tests({markup: steps}, key="tiger-lily-9", note=markup)
    project.write("execution_output/audit.html", "My own notes")

    outcome = project.optics("audit", exits=1)

    page = page_of(project)
    assert page.h1.get_text() == "2 of 2 faults went unnoticed"
    assert f"{markup} still passes when POST /notes fails." in page.get_text()
    assert f"such as '{markup}'" in page.get_text()
    assert [image["src"][:11] for image in page.find_all("img")] == ["data:image/"] * 2
    assert "tiger-lily-9" not in str(page) + outcome.printed
    assert b"My own notes" in project.files("execution_output").values()


def test_rows_tags_and_an_environment_choose_what_is_audited(notes, project):
    notes.opening("a", HONEST)
    project.configure(
        environments={"test": {"base_url": notes.url}}, configurations={"wide": {}, "narrow": {"locale": "de-DE"}}
    )
    steps = ["Launch App /?book=a", "Enter Text Note ${text}", "Press Element Save", "Assert Presence Saved"]
    tests = "[{Save: {modules: [Save], tags: [smoke], data: rows.csv}}, {Other: [Save]}]"
    project.write("suite.yaml", f"Test Cases: {tests}\nModules:\n- Save:\n" + "".join(f"  - {s}\n" for s in steps))
    project.write("rows.csv", "text\nMilk\nTea\n")

    outcome = project.optics("audit", "--env", "test", "--tag", "smoke", "--exclude", "*Tea*", "--json")

    assert outcome.json == [
        {"test": "Save [Milk]", "source": "suite.yaml:6", "fault": fault, "noticed": True}
        for fault in ("no_action", "server_error")
    ]
    assert page_of(project).h1.get_text() == "2 of 2 faults noticed"
    project.optics("audit", "--include", "Nothing", exits=3)
    assert not (project.output / "audit.html").exists()


def test_no_browser_is_no_verdict(project, slow):
    project.configure(capabilities={"executable_path": str(project.folder / "missing")})
    project.write_tests({"Save": ["Launch App | about:blank"]})
    outcome = project.optics("audit", "--json", exits=2)
    assert "E0102" in outcome.stderr
    assert outcome.stdout == ""


def test_ctrl_c_keeps_what_was_found_and_leaves_no_process(notes, project):
    waiting = "Condition | Is not saved | Wait"
    modules = {"Is not saved": ["Assert Absence | Saved | 0"], "Wait": ["Press Element | Waiting", "Sleep | 600"]}
    page = HOPEFUL + "<button onclick=\"post('/waiting', {})\">Waiting</button>"
    project.write_tests({"Save": [notes.opening("a", page), SAVING[0], waiting]}, modules)
    with project.start("audit") as process:
        wait_for(lambda: "/waiting" in notes.writes)
        family = family_of(process)
        process.send_signal(signal.SIGINT)
        printed, _ = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "Stopped: 2 faults could not be judged" in printed
    assert page_of(project).h1.get_text() == "The audit was stopped"
    wait_until_gone(family)
