"""Mock Request and Assert Request, on each browser that a driver starts by itself."""

import pytest
from rig.browsers import stage_on
from rig.scenes import Scene

SHOW = "then(async (reply) => out.textContent = `${reply.status} ${await reply.text()}`)"
PRESS = "Press Element | Go"
DOWN = "Mock Request | */orders | 503"
POST = "{method: 'POST', body: 'qty=10'}"
AS_JSON = "{method: 'POST', headers: {'Content-Type': 'application/json'}, credentials: 'include', body: '{}'}"
WORKER = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))"


def page(script):
    return f'<button onclick="{script}">Go</button><p id=out></p>'


def calling(address, options=POST):
    return page(f"fetch('{address}', {options}).{SHOW}")


def shown(text):
    return f"Assert Presence | {text} | 3"


def sent(contains, address="*/orders", wait=3):
    return ["Assert Request", address, "", contains, str(wait)]


SCENES = {
    "the latest mock answers, also with a query": Scene(
        calling("/orders?page=2"),
        [
            DOWN,
            "Mock Request | /orders | 201 | Taken",
            "Mock Request | /orders | method=GET",
            PRESS,
            shown("201 Taken"),
        ],
        writes=[],
    ),
    "the next test has neither its mocks nor its requests": Scene(
        calling("/orders"), [sent("page=2", wait=0.1)], fails="no request to '*/orders'"
    ),
    "JSON for another origin": Scene(
        page(
            f"fetch('{{other_site}}/orders', {AS_JSON})"
            ".then(async (reply) => out.textContent = reply.headers.get('content-type') + (await reply.json()).name)"
        ),
        [r'Mock Request | */orders | body={"name": "\n \u00e9"} | method=POST', PRESS, shown("application/json é")],
        writes=[],
    ),
    "a delay holds up nothing else": Scene(
        page(f"fetch('/orders', {POST}); fetch('/orders/count').{SHOW}.then(() => tell(out.textContent))"),
        [
            "Mock Request | */orders | delay=60",
            "Mock Request | */count | body=7",
            "Execute Script | document.querySelector('button').click()",
            "Sleep | 0.5",
        ],
        events=["pressed Go", "200 7"],
        writes=[],
    ),
    "what the page shows during a delay": Scene(
        page(f"out.textContent = 'Saving'; fetch('/orders', {POST}).{SHOW}"),
        ["Mock Request | /orders | delay=0.8", PRESS, shown("Saving"), "Assert Absence | 200 | 0.1"],
        fails="'200'",
    ),
    "a mock and a request outlast the app": Scene(
        "",
        [
            *("Mock Request | /closed | body=<h1>Closed</h1>", "Close And Terminate App"),
            *("Launch App | {site}/closed", shown("Closed"), "Close And Terminate App"),
            "Assert Request | /closed | GET | timeout=0",
        ],
    ),
    "a script, and the page itself": Scene(
        "",
        [
            "Mock Request | /app | body=<p id=out></p><script src=/app.js type=module></script>",
            "Mock Request | *.js | body=out.textContent = 'Ready'",
            "Launch App | {site}/app",
            shown("Ready"),
            "Assert Request | /app.js | GET",
        ],
    ),
    "an ignored address": Scene(
        page("tell('hello')"), ["Mock Request | */told", PRESS, sent("hello", "*/told")], events=[]
    ),
    "a beacon from a page that is left": Scene(
        "<script>addEventListener('pagehide', () => navigator.sendBeacon('/orders', 'bye'))</script>",
        [DOWN, "Launch App | {site}/next", shown("Next"), "Sleep | 0.3"],
        writes=[],
    ),
    "a delayed write from a page that is left": Scene(
        page("fetch('/orders', {method: 'POST', keepalive: true}); setTimeout(() => location = '/next', 200)"),
        ["Mock Request | */orders | delay=1", PRESS, shown("Next"), "Sleep | 1"],
        writes=[],
    ),
    "a shared worker's write": Scene(
        page("new SharedWorker('/shared.js').port.onmessage = ({data}) => out.textContent = data"),
        [DOWN, PRESS, shown("503")],
        writes=[],
    ),
    "a script that was cached": Scene(
        "<p id=out></p><script src=/cached.js></script>",
        [
            "Mock Request | /cached.js | body=out.textContent = 'Mocked'",
            "Execute Script | document.body.appendChild(document.createElement('script')).src = 'cached.js'",
            shown("Mocked"),
        ],
    ),
    "a call that its server does not allow": Scene(
        page(f"fetch('{{other_site}}/stock', {AS_JSON}).catch(() => out.textContent = 'Refused')"),
        [DOWN, PRESS, shown("Refused")],
        writes=[],
    ),
    "a call that its preflight refuses was not sent": Scene(
        page(f"fetch('{{other_site}}/orders', {AS_JSON}).catch(() => out.textContent = 'Refused')"),
        [PRESS, "Assert Request | */orders | POST | timeout=1"],
        writes=[],
        fails="no request",
    ),
    "a picture that the page's policy blocks was not sent": Scene(
        page(
            "document.head.append(Object.assign(document.createElement('meta'),"
            " {httpEquiv: 'Content-Security-Policy', content: 'img-src data:'})); new Image().src = '/pixel'"
        ),
        [PRESS, "Assert Request | /pixel | timeout=1"],
        fails="no request",
    ),
    "a call with a slow answer was sent": Scene(
        calling("/orders?delay=20"), ["Execute Script | void fetch('/orders?delay=20')", sent("delay=20")]
    ),
    "a form in a new tab": Scene(
        "<form method=post action=/orders target=_blank><button>Go</button></form>",
        ["Mock Request | */orders | body=<h1>Thanks</h1>", PRESS, shown("Thanks"), "Switch Tab | 1"],
        writes=[],
    ),
    "a form's fields, decoded": Scene(
        page("fetch('/orders?to=S%C3%A3o+Paulo', {method: 'POST', body: new URLSearchParams({item: 'tea & milk'})})"),
        [PRESS, sent("item=tea & milk"), sent("São Paulo"), sent("item=tea+%26+milk")],
        writes=["POST /orders"],
    ),
    "a form with a file": Scene(
        page(
            "const form = new FormData(); form.set('qty', 2); form.set('scan', new File(['x'], 'scan.pdf'));"
            "fetch('/orders', {method: 'POST', body: form})"
        ),
        [PRESS, sent("qty=2")],
    ),
    "JSON in a beacon's Blob": Scene(
        page("navigator.sendBeacon('/orders', new Blob([JSON.stringify({event: 'buy', qty: 1})]))"),
        [PRESS, sent('"qty": 1'), sent("event=buy")],
    ),
    "the body of a Request": Scene(page(f"fetch(new Request('/orders', {POST}))"), [PRESS, sent("qty=10")]),
    "a cut number": Scene(
        calling("/orders", "{method: 'POST', body: 'qty=10&pin=hidden-horse'}"),
        [PRESS, sent("qty=1", wait=0.2)],
        fails="/orders with qty=10, pin",
    ),
    "an address in a query": Scene(
        calling("/login?next=/orders"), [PRESS, "Assert Request | */orders | timeout=0.2"], fails="/login"
    ),
    "another method": Scene(calling("/orders"), [PRESS, "Assert Request | */orders | PUT | timeout=0.2"], fails="POST"),
    "a service worker": Scene(
        calling("/orders") + "<script>navigator.serviceWorker.register('/worker.js');"
        "navigator.serviceWorker.oncontrollerchange = () => out.textContent = 'Controlled'</script>",
        [DOWN, shown("Controlled"), PRESS, shown("503")],
        writes=[],
    ),
}


# The other scenes go through code that all browsers share.
ON_SELENIUM = (
    "the latest mock answers, also with a query",
    "JSON for another origin",
    "a delayed write from a page that is left",
    "what the page shows during a delay",
    "a form with a file",
    "a cut number",
    "a service worker",
)


@pytest.fixture(scope="module")
def stage(request, tmp_path_factory, slow):
    with stage_on(request.param, tmp_path_factory.mktemp(request.param)) as stage:
        stage.browser = request.param
        yield stage


@pytest.fixture(scope="module")
def played(stage):
    stage.site.scripts |= {"/worker.js": WORKER, "/cached.js": "out.textContent = 'Real'"}
    stage.site.scripts["/shared.js"] = (
        f"onconnect = ({{ports}}) => fetch('/orders', {POST}).then((reply) => ports[0].postMessage(reply.status))"
    )
    names = SCENES if stage.browser == "playwright" else ON_SELENIUM
    return stage.play({name: SCENES[name] for name in names}, {"/next": "<h1>Next</h1>"})


@pytest.mark.parametrize("stage", ["playwright"], indirect=True)
@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.parametrize("stage", ["chrome", "firefox"], indirect=True)
@pytest.mark.parametrize("name", ON_SELENIUM)
def test_scene_on_selenium(played, stage, name):
    if (stage.browser, name) == ("firefox", "a service worker"):
        assert "a mocked request could reach its server" in played[name].result["error"]["message"]
        assert played[name].writes == []
    else:
        played[name].verify()


@pytest.mark.parametrize("stage", ["playwright"], indirect=True)
@pytest.mark.scenes("the latest mock answers, also with a query", "a cut number")
def test_a_mock_that_answered_nothing_is_told_of_and_a_failure_shows_no_other_value(played, stage):
    assert "the mock for 'GET /orders' answered no request" in stage.outcome.printed
    assert "hidden-horse" not in str(played["a cut number"].result["error"])
