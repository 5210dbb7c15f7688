"""Several users and saved sessions, on each browser that a driver starts by itself."""

import pytest
import yaml
from rig import webdriver
from rig.browsers import BROWSERS

TOKEN = "f3a9c1d27be84410a6d5"
# Each way to keep a sign-in has the user's name.
ACCOUNT = """<label>Name <input id=who></label><button onclick="enter(who.value)">Enter</button><p id=out></p>
<button onclick="sessionStorage.clear(); tell(confirm('Sure?'))">Leave</button><script>
const opening = indexedDB.open('shop', 2);
opening.onupgradeneeded = () => opening.result.createObjectStore('users');
opening.onsuccess = show;
const users = () => opening.result.transaction('users', 'readwrite').objectStore('users');
function enter(name) {
  document.cookie = `user=${name}`;
  localStorage.user = sessionStorage.user = name;
  localStorage.auth = JSON.stringify({access: ['f3a9c1d27b', 'e84410a6d5'].join('')});
  fetch('/sessions', {method: 'POST', body: `name=${name}`});
  users().put({name, since: new Date(0)}, 'me').onsuccess = show;
}
function show() {
  users().get('me').onsuccess = ({target: {result}}) => {
    const stored = result?.since.getTime && result.name;
    const names = [document.cookie.slice(5), localStorage.user, sessionStorage.user, stored];
    out.textContent = `Hello ${names.map((name) => name || 'nobody').join(' ')}.`;
    out.title = localStorage.auth;
  };
}</script>"""


def enter(name):
    return [f"Enter Text | Name | {name}", "Press Element | Enter", greets(name)]


def greets(name):
    return f"Assert Text | css=#out | Hello {name} {name} {name} {name}. | 5"


def configure(project, browser, **settings):
    driver, own = BROWSERS[browser]
    project.env |= webdriver.SELENIUM_ENV
    project.write("config.yaml", yaml.safe_dump({"driver_sources": [{driver: {"capabilities": own}}], **settings}))


def errors(project):
    return {name: test["error"] and test["error"]["message"] for name, test in project.tests.items()}


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_second_user_is_apart_until_it_loads_the_session_of_the_first(project, site, browser):
    configure(project, browser)
    launch = f"Launch App | {site.show(ACCOUNT)}"
    steps = [
        *("Mock Request | /sessions", launch, *enter("Alexandra"), "Save Session | ana"),
        *("Answer Next Dialog | dismiss", "Switch User | Ben", "Load Session | ana", launch, greets("Alexandra")),
        *enter("Ben"),
        *("Press Element | Leave", "Reload Page", "Assert Presence | Hello Ben Ben nobody Ben. | 5"),
        *("Switch User | default", "Press Element | Leave", "Reload Page"),
        "Assert Presence | Hello Alexandra Alexandra nobody Alexandra. | 5",
        "Assert Request | /sessions | contains=name=Ben | timeout=0.1",
    ]
    project.write_tests({"Two": steps})
    outcome = project.execute(exits=1)
    assert "The user ben sent one, and the current user is default." in outcome.printed, outcome.printed
    assert [event for event in site.events if event in ("true", "false")] == ["true", "false"]
    assert "POST /sessions" not in site.received
    written = outcome.printed + str(project.files("execution_output"))
    assert "Hello Alexandra" in written
    assert TOKEN not in written


def test_isolated_tests_share_nothing_but_saved_sessions(project, site):
    configure(project, "playwright", isolation="test")
    launch = f"Launch App | {site.show(ACCOUNT)}"
    tests = {
        "Suite Setup": [launch, *enter("Ana"), "Save Session | ana", "Switch User | ben", launch, *enter("Ben")],
        "Loads first": ["Load Session | ana", greets("Ana")],
        "Switches first": ["Switch User | ben", greets("nobody"), *enter("Ben"), "Load Session | ana", greets("Ana")],
        "Only loads": ["Load Session | ana"],
        "Is nobody": [greets("nobody"), "Switch User | ben", greets("nobody")],
        "Mocks first": ["Mock Request | / | body=<h1>Closed</h1>", "Assert Presence | Closed | 3"],
        "Sees no earlier request": ["Assert Request | /sessions | timeout=0.1"],
        "Misspells": ["Evaluate | ${who} | 'anna'", "Load Session | ${who}"],
    }
    project.write_tests(tests)
    project.execute(exits=1)
    failed = {name: error for name, error in errors(project).items() if error}
    assert list(failed) == ["Sees no earlier request", "Misspells"], failed
    assert "Did you mean 'ana'? Put its Save Session in the Suite Setup" in failed["Misspells"]


def test_only_the_users_of_the_suite_setup_outlast_a_test(project, site):
    configure(project, "playwright")
    late = "<button onclick=\"setTimeout(() => fetch('/orders', {method: 'POST'}), 1200)\">Later</button>"
    launch = f"Launch App | {site.show(ACCOUNT + late)}"
    tests = {
        "Suite Setup": [launch, *enter("Ana"), "Switch User | admin", launch, *enter("Root")],
        "Ends as Ben": [greets("Ana"), "Switch User | ben", launch, *enter("Ben"), "Answer Next Dialog | dismiss"],
        "Finds him gone": [
            greets("Ana"),
            "Switch User | admin",
            greets("Root"),
            "Switch User | ben",
            launch,
            greets("nobody"),
        ],
        "Leaves a write due": ["Mock Request | /orders", "Press Element | Later"],
        "Did not send it": ["Assert Request | /orders | timeout=2"],
    }
    project.write_tests(tests)
    project.execute(exits=1)
    assert [name for name, error in errors(project).items() if error] == ["Did not send it"], errors(project)
    assert "POST /orders" not in site.received
