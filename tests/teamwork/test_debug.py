"""`execute --debug`."""

import subprocess

from rig.terminal import Terminal

PAGE = '<button onclick="menu.hidden = false">Menu</button><button id=menu hidden>Export</button><button>Done</button>'


def test_the_prompt_gets_the_browser_and_the_test_goes_on_but_fails(project, site):
    steps = [
        f"Launch App | {site.show(PAGE)}",
        "Press Element | Export",
        "Press Element | Finish",
        "Press Element | Done",
    ]
    project.write_tests({"Export": steps, "Later": ["Assert Presence | Never | 0", "Press Element | Done"]})
    with Terminal(project, "--debug", command="execute") as terminal:
        terminal.see("Stopped at modules.csv:3")
        terminal.enter("Press Element Menu", "passed Press Element Menu")
        terminal.enter("/retry", "Stopped at modules.csv:4")
        modules = project.folder / "modules.csv"
        modules.write_text(modules.read_text().replace("Finish", "Menu"))
        terminal.enter("/retry", "Stopped at modules.csv:6")
        terminal.press("/continue\r")
        assert terminal.exit_code() == 1
    assert [event.split()[1] for event in site.events] == ["Menu", "Export", "Menu", "Done", "Done"]
    assert [test["status"] for test in project.results["tests"]] == ["failed", "failed"]


def test_with_nobody_at_the_prompt_the_run_ends_as_usual(project, site):
    steps = [f"Launch App | {site.show(PAGE)}", "Assert Presence | Never | 0", "Press Element | Done"]
    project.write_tests({"One": ["Execute Module | Two"], "Two": steps})
    with project.start("execute", "--debug", stdin=subprocess.PIPE) as process:
        printed, _ = process.communicate("Press Element Menu\n", timeout=300)
    assert (process.returncode, printed.count("Stopped at"), site.events) == (1, 1, ["pressed Menu"])
    assert "one prompt" in project.execute("--debug", "--workers", 2, exits=2).stderr
