import json

import pytest

from benchmarks.matcher_browser import open_reader
from optics.matching.fingerprint import Fingerprint, Purpose, capture
from optics.matching.matcher import match

OURS = "//*[@ours]"


# Playwright allows one client to a thread, so the browser is closed before another module's tests start.
@pytest.fixture(scope="module")
def reader(slow):
    with open_reader() as opened:
        yield opened


@pytest.fixture
def remember(reader):
    """Show a page and remember its element marked `ours`, by way of JSON as the store does."""

    def remembering(html, purpose=None):
        screen = reader.show(html)
        [[node]] = reader.find(screen, OURS)
        fingerprint = capture(node, screen, purpose or (Purpose.TYPE if node.editable else Purpose.PRESS))
        stored = Fingerprint.from_json(json.loads(json.dumps(fingerprint.to_json())))
        assert stored == fingerprint
        return stored

    return remembering


@pytest.fixture
def check(reader, remember):
    """Assert that the matcher picks the new page's `ours`, or nothing when it has none."""

    def checking(old, new, purpose=None):
        fingerprint = remember(old, purpose)
        screen = reader.show(new)
        [expected] = reader.find(screen, OURS)
        verdict = match(fingerprint, screen)
        account = str(verdict.node), verdict.evidence, [(str(node), why) for node, why in verdict.turned_down]
        assert verdict.node is next(iter(expected), None), account
        assert bool(verdict.evidence) == bool(expected or verdict.blocked)

    return checking
