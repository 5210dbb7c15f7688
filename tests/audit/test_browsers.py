"""`server_error` on each browser's own way of answering a request."""

import pytest
import yaml
from rig import webdriver
from rig.browsers import BROWSERS
from rig.notes import saving

QUERY = "post('/graphql', {query: 'query Count { count }'})"
MUTATION = "post('/graphql', {query: 'mutation Add { add }'})"


@pytest.mark.parametrize("browser", BROWSERS)
def test_only_the_actions_writes_fail_and_none_is_sent(notes, project, browser):
    driver, capabilities = BROWSERS[browser]
    project.env |= webdriver.SELENIUM_ENV
    project.write("config.yaml", yaml.safe_dump({"driver_sources": [{driver: {"capabilities": capabilities}}]}))
    # The header makes the browser ask the other origin first.
    elsewhere = f"fetch('http://localhost:{notes.port}/other', {{method: 'POST', headers: {{'x-app': 'notes'}}}})"
    statuses = f"Promise.all([{QUERY}, {MUTATION}, {elsewhere}]).then((all) => say(all.map((r) => r.status).join(' ')))"
    page = saving(statuses) + "<form method=post action=/form><button>Send</button></form>"
    checks = [r"Assert Text | #out | 200 ([25]00) \1 | match=regex", "Press Element | Send", "Assert Url | /form"]
    project.write_tests({"Save": [notes.opening("a", page), "Press Element | Save", *checks]})

    outcome = project.optics("audit", "--json", exits=1)

    assert [each["noticed"] for each in outcome.json] == [True, False, True, False], outcome.stderr
    # Of six runs, one has no press and one has its writes answered. One more fails before the form.
    assert sum("mutation" in write for write in notes.writes) == notes.writes.count("/other") == 4
    assert sum("query Count" in write for write in notes.writes) == 5
    assert notes.writes.count("/form") == 3
