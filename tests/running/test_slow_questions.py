"""On a busy machine a question reaches the page late. What the action has brought up must still count as its work."""

import json
import time
from types import SimpleNamespace

import pytest

from optics.drivers.web.activity import PageActivity
from optics.drivers.web.tree import page_script

# As when the page's process waits for a processor between any two readings of its clock.
STALLING = """() => {
  const now = performance.now.bind(performance);
  let lost = 0;
  performance.now = () => now() + (lost += 1000);
}"""


@pytest.mark.parametrize("stalls", [False, True], ids=["late", "late and stalling"])
def test_a_progress_bar_belongs_to_the_action_however_late_the_page_is_asked(browser, stalls):
    driver = SimpleNamespace(ignored_requests=[], element_timeout=1, notes=[])
    activity = PageActivity(driver, settle_timeout_ms=60_000)
    with browser.new_page() as page:
        page.set_content("<p>Globex</p>")
        page.evaluate(page_script())

        def ask_late():
            question = activity.question(for_absence=True, leaving_ms=0)
            time.sleep(0.3)
            answer = page.evaluate("(question) => __optics.call('activity', question)", question)
            return activity.combine([json.loads(answer)])

        ask_late()
        activity.acting()
        page.evaluate("document.body.innerHTML = '<progress>'")
        if stalls:
            page.evaluate(STALLING)
        assert ask_late().busy == "<progress>"
