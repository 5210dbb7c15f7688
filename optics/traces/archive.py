"""The zip that Playwright's viewer opens. Each of its fields is written here or beside here, and none is passed on."""

import io
import json
import sys
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from optics.results import CaseResult
from optics.secrets import MASK, Secrets
from optics.traces.actions import ActionWriter
from optics.traces.credentials import credentials_of
from optics.traces.documents import credentials_in_document, texts_of
from optics.traces.masking import TraceMasker
from optics.traces.requests import RequestWriter, addresses_of
from optics.traces.resources import TraceResources
from optics.traces.snapshots import SnapshotWriter
from optics.traces.timeline import Timeline

# The version of Playwright's trace format. A viewer opens all earlier ones too.
_FORMAT = 8


def trace_zip(timeline: Timeline, result: CaseResult, secrets: Secrets) -> bytes:
    masker = _masker_for(timeline, secrets)
    resources = TraceResources(timeline.log.assets, masker)
    actions = ActionWriter(timeline, masker)
    snapshots = SnapshotWriter(masker, resources)
    events = [_heading(timeline, result), *actions.events(result), *_console(timeline, masker)]
    inherited: set[str] = set()  # The assets of a page that an earlier test has opened.
    first_load = min((each.began for each in timeline.log.exchanges if each.kind == "document"), default=0)
    for view in timeline.views:
        events += snapshots.events(view)
        if view.copy.time < first_load:
            inherited.update(resources.used)
    requests = RequestWriter(timeline, masker, resources).events(inherited)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("trace.trace", _json_lines(events))
        archive.writestr("trace.network", _json_lines(requests))
        for name, data in (resources.files | actions.sources()).items():
            archive.writestr(f"resources/{name}", data)
    return packed.getvalue()


def _masker_for(timeline: Timeline, secrets: Secrets) -> TraceMasker:
    """The whole test is searched first, since a credential may be shown before it is recognised as one."""
    found: set[str] = set()
    texts = {text for line in timeline.log.console for text in (line.text, line.url)}
    for exchange in timeline.log.exchanges:
        found.update(credentials_of(exchange))
        texts.update(addresses_of(exchange))
    for frame in {frame for view in timeline.views for frame in view.copy.frames}:
        document = frame.read()
        found.update(credentials_in_document(document))
        texts.update(texts_of(document))
    return TraceMasker(secrets, found, texts)


def _heading(timeline: Timeline, result: CaseResult) -> dict[str, Any]:
    return {
        "type": "context-options",
        "version": _FORMAT,
        "origin": "library",
        "title": result.title,
        "browserName": timeline.log.browser,
        "platform": sys.platform,
        "sdkLanguage": "python",
        "options": {"viewport": timeline.views[0].copy.frames[0].read()["viewport"]} if timeline.views else {},
        "wallTime": timeline.began * 1000,
        "monotonicTime": timeline.began * 1000,
    }


def _console(timeline: Timeline, masker: TraceMasker) -> Iterator[dict[str, Any]]:
    for line in timeline.log.console:
        if timeline.was_typing_secret(line.time):
            # A page may log each key on its own.
            text, url = MASK, ""
        else:
            text, url = masker.logged(line.text), masker.address(line.url)
        yield {
            "type": "console",
            "time": line.time * 1000,
            "messageType": line.level,
            "text": text,
            "location": {"url": url, "lineNumber": line.line, "columnNumber": 0},
        }


def _json_lines(events: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)
