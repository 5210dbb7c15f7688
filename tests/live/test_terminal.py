import re
import signal
import subprocess

import pytest
from playwright.sync_api import sync_playwright
from rig.model import HANG, act, press
from rig.terminal import Terminal, pipe

from optics.drivers.playwright.browsers import downloaded_browser, system_browser

CTRL_C, CTRL_D, CTRL_N = "\x03", "\x04", "\x0e"


def test_from_an_empty_folder_to_a_passing_test_by_keywords(empty, site, url):
    with Terminal(empty) as live:
        live.press("launch a\t")
        live.until(lambda: live.line == "optics> Launch App")
        live.see("app_identifier=")
        live.enter(f" {url}", "passed Launch App")
        live.enter("Enter Text Password hunter-22", "passed Enter Text Password ****")
        assert "hunter" not in live.text
        live.enter("Pres Element x", "Did you mean 'Press Element'?")
        live.press("Sleep 600\r")
        live.until(lambda: "Sleep 600" in live.text and "optics>" not in live.text)
        live.press(CTRL_C)
        live.see("The session goes on")
        live.await_prompt()
        live.press("Press Element si")
        live.see('"Sign in" button')
        live.press("\t")
        live.until(lambda: live.line.endswith('"Sign in"'))
        live.enter("", "button 'Sign in'")
        live.enter('Assert Presence "Welcome back"', "passed Assert Presence")
        live.press(CTRL_N)
        live.see("GEMINI_API_KEY is not set")
        live.await_prompt()
        live.enter('/save "Sign in" "Log in"', "--var password=...")
        live.press(CTRL_D)
        assert live.exit_code() == 0

    assert not any(b"hunter" in data for data in empty.files(".").values())
    assert 'Enter Text "Password" ${password}' in (empty.folder / ".optics/local/live_history").read_text()
    # The button is renamed before the test has ever run, so only what /save remembered can find it.
    site.show(site.pages["/"].partition("</script>")[2].replace(">Sign in<", ">Log in<"))
    empty.execute("--var", "password=hunter-22")
    assert site.events == ["pw=hunter-22", "pressed Log in"]
    assert [heal["by"] for heal in empty.heals] == ["memory"]


def test_from_an_empty_folder_to_a_passing_test_in_plain_english(empty, site, url, model):
    empty.env |= {"GEMINI_API_KEY": "key-for-the-script", "GOOGLE_GEMINI_BASE_URL": model.url}
    model.replies = [
        act("launch_app", url, completed=False),
        act("enter_text", "Password", "${password}", completed=False),
        press("Delete account", completed=False),
        press("Sign in", completed=False),
        act("assert_presence", "Welcome back"),
        HANG,
    ]
    with Terminal(empty) as live:
        live.press(CTRL_N)
        live.until(lambda: live.line == "english>")
        live.press(f"open {url} and sign in with the password @:hunter-22\r")
        live.until(lambda: live.line == "[y/N]")
        assert "'Delete account' deletes" in live.text
        live.enter("n", "4 steps kept")
        live.press("now wait for ever\r")
        live.until(lambda: not model.replies)
        live.press(CTRL_C)
        live.see("The session goes on")
        live.await_prompt()
        live.enter("/save Journey Main", "Saved")
        live.press("/quit\r")
        assert live.exit_code() == 0

    assert not any("hunter" in prompt for prompt in model.prompts)
    assert (empty.folder / "modules.csv").read_text().count("Scripted") == 4
    calls = len(model.requests)
    empty.execute("--var", "password=hunter-22")
    assert (site.events, len(model.requests)) == (["pw=hunter-22", "pressed Sign in"] * 2, calls)


def test_unsaved_steps_survive_a_crash_and_a_closed_terminal(project, site, url):
    with Terminal(project) as live:
        live.enter(f"Launch App {url}", "passed Launch App")
        live.process.kill(signal.SIGKILL)
        live.exit_code()
    with Terminal(project) as live:
        live.see("Recovered 1 unsaved step")
        live.enter("/replay", "passed Launch App")
        live.enter("Assert Presence Shop", "passed Assert Presence")
        live.process.kill(signal.SIGHUP)
        assert live.exit_code() == 129
    assert "Recovered 2 unsaved steps" in pipe(project, "/save Open")
    assert (project.folder / "modules.csv").read_text().count("Open,") == 2
    assert not project.files(".optics/local/live")


@pytest.fixture
def browser_with_a_user(tmp_path):
    """The address of a browser in which the test can click, as a user would in a window."""
    flags = ["--headless", "--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={tmp_path / 'profile'}"]
    command = [system_browser() or downloaded_browser(), *flags, "--disable-background-networking", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        yield next(found[0] for line in browser.stderr if (found := re.search(r"ws://\S+", line)))
        browser.terminate()


def test_pick_names_the_clicked_element_without_pressing_it(project, site, url, browser_with_a_user):
    project.configure(driver_sources=[{"playwright": {"url": browser_with_a_user}}])
    with Terminal(project) as live, sync_playwright() as playwright:
        live.enter(f"Launch App {url}", "passed Launch App")
        live.press("/pick\r")
        live.see("Click an element")
        user = playwright.chromium.connect_over_cdp(browser_with_a_user)
        (page,) = (page for context in user.contexts for page in context.pages if page.url == url)
        page.click("#go")
        live.see("[sign_in_button]:")
        live.enter("", "${sign_in_button} is role=button")
        assert site.events == []
        live.enter("Press Element ${sign_in_button}", "passed Press Element")
    assert site.events == ["pressed Sign in"]
