"""A check answers once the app has, on every browser driver."""

import threading
import time

import pytest
from rig.scenes import Scene
from rig.webdriver import free_port
from websockets.sync.server import serve

SOCKET_PORT = free_port()
SLOW = "fetch('/next?delay=0.7')"
EDITOR = "<label>Title <input name=title value=Draft></label>"
LIST = "<ul id=list><li>Globex</ul>"
BACK = "list.innerHTML = '<li>Globex'"
PAGES = {"/next": "<h1>Next</h1>", "/editor": EDITOR}
PAGES["/list"] = f"<ul id=list></ul><script>fetch('/next?delay=1.5').then(() => {BACK})</script>"


def app(script, page="<p id=note role=status></p>"):
    return f'{page}<button onclick="{script}">Go</button>'


def after_go(*checks):
    return ["Press Element | Go", *checks]


RETITLE = ["Enter Text | Title | Final", "Press Element | Go", "Assert Text | Title | Final | 0"]
STILL_THERE = after_go("Assert Absence | Globex | 0.3")
SCENES = {
    "the page that is being left": Scene(
        app(f"{SLOW}.then(() => location = '/editor')", EDITOR), RETITLE, fails="Draft"
    ),
    "after several requests and a short timer": Scene(
        app(f"{SLOW}.then(() => {SLOW}).then(() => setTimeout(() => location = '/editor', 80))", EDITOR),
        RETITLE,
        fails="Draft",
    ),
    "an address that is taken back": Scene(
        app(f"location.hash = 'done'; {SLOW}.then(() => location.hash = 'failed')"),
        after_go("Assert Url | #done | 0"),
        fails="#failed",
    ),
    "a message that is taken back": Scene(
        app(f"note.textContent = 'Saved'; {SLOW}.then(() => note.textContent = 'Failed')"),
        after_go("Assert Presence | Saved | 0"),
        fails="is missing",
    ),
    "a state that is taken back": Scene(
        app(f"on.checked = true; {SLOW}.then(() => on.checked = false)", "<input type=checkbox id=on>"),
        after_go("Is Element | #on | checked | 0"),
        fails="'unchecked'",
    ),
    "a row on its way out": Scene(
        app("list.className = 'leaving'; setTimeout(() => list.remove(), 600); fetch('/next?delay=1.5')", LIST),
        after_go("Assert Presence | Globex | 0"),
        fails="is missing",
    ),
    "a list that a search is about to filter": Scene(
        f'{LIST}<input oninput="setTimeout(() => {SLOW}.then(() => window.list.remove()), 500)">',
        ["Enter Text | css=input | a", "Assert Presence | Globex | 0"],
        fails="is missing",
    ),
    "an answer is waited for with no timeout": Scene(
        app(f"{SLOW}.then(() => note.textContent = 'Saved')"), after_go("Assert Text | #note | Saved | 0")
    ),
    "a toast that goes before a slow request ends": Scene(
        app("note.textContent = 'Saved'; setTimeout(() => note.textContent = '', 1800); fetch('/next?delay=2.8')"),
        after_go("Assert Presence | Saved | 0"),
    ),
    "what the next page loads": Scene(app("location = '/list'"), STILL_THERE, fails="but got 'listitem"),
    "a busy region": Scene(
        app(
            f"list.ariaBusy = true; list.innerHTML = ''; setTimeout(() => {{ list.ariaBusy = false; {BACK} }}, 1400)",
            LIST,
        ),
        STILL_THERE,
        fails="but got 'listitem",
    ),
    "a progress bar": Scene(
        app(f"list.innerHTML = '<progress>'; setTimeout(() => {BACK}, 1400)", LIST),
        STILL_THERE,
        fails="but got 'listitem",
    ),
    "a progress bar that never ends": Scene(
        app("list.innerHTML = '<progress>'", LIST), STILL_THERE, fails="still busy"
    ),
    "a progress bar that was there before": Scene(app("list.remove()", f"{LIST}<progress></progress>"), STILL_THERE),
    "a burst of messages": Scene(
        app("list.innerHTML = ''; socket.send('remove')", LIST)
        + f"""<script>const socket = new WebSocket('ws://127.0.0.1:{SOCKET_PORT}');
        socket.onopen = () => list.after('Connected');
        socket.onmessage = (event) => {{ if (event.data === 'last') {BACK} }}</script>""",
        ["Assert Presence | Connected", *STILL_THERE],
        fails="but got 'listitem",
    ),
    "Launch App waits for a form": Scene(
        f"<form onsubmit=\"{SLOW}.then(() => tell('saved')); return false\"><input name=q></form>",
        ["Enter Text | css=input | x<enter>", "Launch App | {site}/next"],
        ["q=x", "saved"],
    ),
    "and for its navigation": Scene(
        "<form action=/arrived><input type=hidden name=delay value=0.7><input name=q></form>",
        ["Enter Text | css=input | x<enter>", "Launch App | {site}/next"],
        ["q=x", "arrived"],
    ),
    "a request that never ends is named": Scene(app("fetch('/next?delay=9')"), after_go("Assert Presence | Go | 0")),
}
# A check that waited for the poll would also see what comes up meanwhile.
POLLS = {
    "by an interval": "setInterval(poll, 400)",
    "by a chain of timers": "(function again() { poll(); setTimeout(again, 400) })()",
    "as soon as it is answered": "(async () => { for (;;) await poll() })()",
}
for how, loop in POLLS.items():
    SCENES[f"a page that polls {how}"] = Scene(
        app("setTimeout(() => note.textContent = 'Late', 2000)")
        + f"<script>const poll = () => fetch(`/next?delay=0.5&at=${{Date.now()}}`); {loop}</script>",
        ["Assert Presence | Go", "Sleep | 2", *after_go("Assert Presence | Late | 0")],
        fails="'Late' is missing",
    )
# The press keeps the page busy, so the poll's answer is handled right after it.
SCENES["a poll that is answered during a press"] = Scene(
    app("const until = Date.now() + 700; while (Date.now() < until); setTimeout(() => note.textContent = 'Late', 1800)")
    + "<script>(async () => { for (;;) await fetch(`/next?delay=0.5&at=${Date.now()}`) })()</script>",
    ["Assert Presence | Go", "Sleep | 2", *after_go("Assert Presence | Late | 0")],
    fails="'Late' is missing",
)
# The browser never reports the end of these, and a check that waited for it would see what comes up meanwhile.
UNREPORTED = {
    "a shared worker": "new SharedWorker('/next')",
    "an unread answer": "window.kept = fetch('/next?store=no')",
}
for what, script in UNREPORTED.items():
    SCENES[f"{what} is not waited for"] = Scene(
        app(f"{script}; setTimeout(() => note.textContent = 'Late', 2500)"),
        after_go("Assert Presence | Late | 0"),
        fails="'Late' is missing",
    )


def send_a_burst(socket):
    for _ in socket:
        for message in ["more"] * 5 + ["last"]:
            time.sleep(0.25)
            socket.send(message)


@pytest.fixture(scope="module")
def played(stage):
    with serve(send_a_burst, "127.0.0.1", SOCKET_PORT) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return stage.play(SCENES, PAGES | {"/arrived": "<script>tell('arrived')</script>"})


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.scenes("a request that never ends is named")
def test_a_request_that_was_given_up_on_is_named_with_the_fix(played):
    [note] = played["a request that never ends is named"].result["steps"][-1]["notes"]
    assert "/next was answered" in note
    assert "ignore_requests" in note
