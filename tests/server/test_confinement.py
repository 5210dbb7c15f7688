"""Every file and address here is one that the test made."""

import httpx
import pytest
from rig.model import press

CLOSED = [
    "../outside/data.csv",
    "..\\outside\\data.csv",
    "{host}/outside/data.csv",
    "linked/data.csv",
    ".hidden/data.csv",
    "innocent.txt",
    "app/../../outside/absent.csv",
]


def assert_refused(reply, saying):
    assert (reply.status_code, "private" in reply.text) == (400, False), reply.text
    assert saying in reply.json()["detail"]["message"]


def test_the_projects_own_files_are_served(session, served):
    assert session.run("Read Data", "${who}", "people.csv")["result"] == "Ana"
    for address in ("app/index.html", (served.folder / "app/index.html").as_uri()):
        session.run("Launch App", address)
        session.run("Assert Text", "css=h1", "Own page")
    session.run("Upload File", "Photo", "people.csv")


def test_no_keyword_reaches_other_files(session, served):
    host = served.folder.parent
    for path in (path.format(host=host) for path in CLOSED):
        assert_refused(session.attempt("Read Data", "${x}", path), "not served")
    for path in (".env", "config.yaml", "team/config.yaml", "../outside/data.csv"):
        assert_refused(session.attempt("Upload File", "Photo", path), "not served")
    page = (host / "outside/page.html").as_uri()
    closed = [
        "../outside/page.html",
        "linked/page.html",
        "execution_output/old.html",
        page,
        page.replace("file", "FILE"),
    ]
    closed += [f"{served.folder.as_uri()}/{path}" for path in (".env", "%2eenv", "%2e%2e/outside/page.html")]
    for keyword in ("Launch App", "Launch Other App"):
        for address in closed:
            assert_refused(session.attempt(keyword, address), "not served")
        for address in (f"view-source:{page}", f" {page}", "about:version"):
            assert_refused(session.attempt(keyword, address), address.strip()[:10])


def test_no_script_reaches_other_files(session, served):
    page = (served.folder.parent / "outside/page.html").as_uri()
    session.run("Launch App", "app/index.html")
    fetch = "Promise.all(arguments[0].map((path) => fetch(path).then((reply) => reply.status)))"
    paths = ["show.js", "../.env", "../config.yaml", "../linked/page.html", "../..%2foutside/page.html", "/people.csv"]
    assert session.run("Execute Script", {"script": fetch, "args": [paths]})["result"] == [200, *[404] * 5]
    session.run("Execute Script", f"document.body.innerHTML += '<iframe src={page}></iframe>'; location = '{page}'")
    session.run("Assert Absence", "private", 1)
    session.run("Assert Text", "css=h1", "Own page")


def test_the_environment_is_closed(server, session):
    assert_refused(session.attempt("Read Data", "${x}", "ENV:HOST_SETTING"), "environment")
    assert_refused(session.attempt("Launch App", "data:,${HOST_SETTING}"), "unknown variable")
    reply = server.try_start(driver_sources=[{"playwright": {"capabilities": {"storage_state": "${HOST_SETTING}"}}}])
    assert_refused(reply, "no file '${HOST_SETTING}'")


@pytest.mark.parametrize(
    ("driver", "capabilities"),
    [
        ("playwright", {"executable_path": "app/show.js"}),
        ("Playwright", {"Executable Path": "app/show.js"}),
        ("playwright", {"args": ["--allow-file-access-from-files"]}),
        ("playwright", {"storage_state": "../outside/state.json"}),
        ("selenium", {"goog:chromeOptions": {"binary": "app/show.js"}}),
        ("selenium", {"moz:firefoxOptions": {"args": ["-profile"]}}),
        ("selenium", {"browserURL": "file:../outside/page.html"}),
        ("appium", {"appium:executable": "app/show.js"}),
        ("appium", {"appium:options": {"chromedriverExecutable": "app/show.js"}}),
        ("appium", {"appium:automationName": "Mac2"}),
        ("appium", {"appium:app": "../outside/data.csv"}),
    ],
)
def test_capabilities_are_allowed_by_name(server, driver, capabilities):
    assert_refused(server.try_start(driver_sources=[{driver: {"capabilities": capabilities}}]), "client may")


@pytest.mark.parametrize("path", ["..", "../outside", "linked", ".hidden", "~/..\\.."])
def test_project_path_stays_inside(server, path):
    assert_refused(server.try_start(project_path=path), "not served")


def test_the_servers_key_goes_only_to_its_own_model(server, site, model):
    for name, entry in [
        ("gemini", {"url": model.url}),
        ("openai", {"url": model.url, "capabilities": {"api_key": " "}}),
        ("openai", {"url": model.url, "capabilities": {"api_key": "own", "api_key_env": "GEMINI_API_KEY"}}),
        ("gemini", {"capabilities": {"use_vertexai": True, "location": f"{model.url[7:]}/"}}),
    ]:
        assert_refused(server.try_start(ai_self_heal=True, llm_models=[{name: entry}]), "")
    model.replies = [press("Log in")]
    own = {"gemini": {"url": model.url, "capabilities": {"api_key": "key-of-the-client"}}}
    with server.session(ai_self_heal=True, llm_models=[own]) as session:
        session.run("Launch App", site.show("<button>Log in</button>"))
        session.run("Press Element", "Sign in")
    assert [request.headers["x-goog-api-key"] for request in model.requests] == ["key-of-the-client"]


def test_web_pages_cannot_use_the_server(server, site):
    def status(**headers):
        return httpx.get(f"{server.url}/v1/keywords", headers=headers, trust_env=False).status_code

    foreign = [{"Origin": site.url}, {"Origin": "null"}, {"Host": "shop.test"}, {"Host": "localhost.shop.test"}]
    assert [status(**headers) for headers in foreign] == [403] * 4
    assert [status(Origin=server.url), status(Host="localhost:80"), status(Host="[::1]")] == [200] * 3
