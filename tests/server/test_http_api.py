import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from rig.model import press

FORM = """<label>Name <input name=name></label><label>Password <input type=password name=pw></label>
<button onclick="out.textContent = 'Hello ' + document.querySelector('[name=name]').value">Greet</button><p id=out>"""


def test_describes_itself(server):
    assert server.http.get("/").json() == server.http.get("/health").json()
    listed = {entry["keyword_slug"]: entry for entry in server.http.get("/v1/keywords").json()}
    assert listed["sleep"]["parameters"][0]["name"] == "duration"
    assert "/openapi.json" in server.http.get("/docs").text


def test_runs_steps_by_position_by_name_and_with_fallbacks(session, site):
    session.run("launch app", site.show(FORM))
    session.run("enter_text", text="Ana", element="Name")
    assert session.run("Press Element", ["css=#gone", "Greet"])["matched"] == "button 'Greet'"
    assert session.run("Get Text", "css=#out", "store_as=said")["result"] == "Hello Ana"
    session.run("Condition", pairs_then_else=["1 == 1", "Greet"])
    assert site.events == ["name=Ana", "pressed Greet"]
    assert session.get("variables").json()["variables"].items() >= {"said": "Hello Ana", "greeting": "hello"}.items()


def test_shows_the_screen(session, site):
    session.run("Launch App", site.show(FORM))
    picture = base64.b64decode(session.get("screenshot").json()["data"]["result"])
    assert Image.open(io.BytesIO(picture)).size == (1280, 800)
    assert "Greet</button>" in session.get("source").json()["data"]["page_source"]
    (button,) = session.get("elements?filter_config=buttons").json()["data"]["result"]
    assert (button["text"], set(button["bounds"])) == ("Greet", {"x1", "y1", "x2", "y2"})
    assert session.run("Get Text", button["xpath"])["result"] == "Greet"
    assert button in session.get("screen_elements").json()["data"]["result"]["elements"]
    assert session.get("driver-id").json()["data"]["result"]


@pytest.mark.parametrize(
    ("step", "status", "code", "says"),
    [
        (["Press Element", "Leave"], 404, "E0201", "Leave"),
        (["Pres Element", "Greet"], 404, "E0402", "Did you mean 'Press Element'?"),
        (["Sleep", "long"], 400, "E0403", "duration"),
        (["Assert Equality", "a", "b"], 422, "E0401", "expected"),
    ],
)
def test_errors_have_a_code_and_a_status(session, site, step, status, code, says):
    session.run("Launch App", site.show(FORM))
    reply = session.attempt(*step)
    detail = reply.json()["detail"]
    assert (reply.status_code, detail["status"], detail["code"]) == (status, status, f"Code.{code}")
    assert says in detail["message"]


def test_refuses_malformed_and_oversized_bodies(server, session):
    malformed = session.post("action", {"keyword": ["hunter22"]})
    assert (malformed.status_code, "hunter22" in malformed.text) == (400, False)
    assert session.post("action", {"keyword": "Sleep", "params": ["1" * 11_000_000]}).status_code == 413
    assert server.http.get("/v1/sessions/none/source").status_code == 404


def test_secrets_are_masked_on_every_way_out(session, site):
    session.run("Launch App", site.show(FORM))
    with session.http.stream("GET", f"{session.path}/events") as stream:
        lines = stream.iter_lines()
        next(lines)
        session.run("Enter Text", "Password", "hunter-22")
        events = (json.loads(line[5:]) for line in lines if line.startswith("data:"))
        started, ended = next(events), next(events)
    assert (started["status"], ended["status"], ended["params"]) == ("running", "passed", ["Password", "****"])
    echo = "const v = document.querySelector('[name=pw]').value; out.textContent = v; return {[v]: [v, NaN]}"
    assert session.run("Execute Script", echo)["result"] == {"****": ["****", None]}
    replies = [session.attempt("Get Text", "#out", "store_as=seen"), session.attempt("Assert Text", "#out", "x", 0)]
    for reply in (*replies, *map(session.get, ("source", "elements", "variables"))):
        assert "****" in reply.text
        assert "hunter-22" not in reply.text
        assert "sesame" not in reply.text


def test_streams_the_screen_when_it_changes(session, site):
    session.run("Launch App", site.show("<p>Before"))
    with session.http.stream("GET", f"{session.path}/workspace/stream?interval_ms=100") as stream:
        screens = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        first = next(screens)
        session.run("Launch App", site.show("<p>After"))
        assert [screen["elements"][0]["text"] for screen in (first, next(screens))] == ["Before", "After"]


def test_takes_api_definitions_and_templates(session, site):
    site.pages["/order"] = '{"id": "A7"}'
    call = {"endpoint": "/order", "expected_result": {"extract": {"order": "$.id"}}}
    session.post("api", {"api": {"collections": {"shop": {"base_url": site.url, "apis": {"last": call}}}}})
    session.run("Invoke API", "shop.last")
    assert session.get("variables").json()["variables"]["order"] == "A7"

    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    encoded = base64.b64encode(picture.getvalue()).decode()
    assert session.post("templates", {"name": "logo", "image_base64": encoded}).json()["data"]["result"] == "logo.png"
    for name, image in [("../logo.png", encoded), ("/logo.png", encoded), ("logo.png", "bm90IGEgcGljdHVyZQ==")]:
        assert session.post("templates", {"name": name, "image_base64": image}).status_code == 400


def test_a_heal_is_reported_and_not_remembered(server, served, site):
    served.model.replies = [press("Log in")]
    with server.session(ai_self_heal=True) as session:
        session.run("Launch App", site.show("<button>Log in</button>"))
        healed = session.run("Press Element", "Sign in")
    assert (healed["healed"], site.events) == (True, ["pressed Log in"])
    assert healed["suggested_steps"] == [{"keyword": "press_element", "params": ["Log in"]}]
    assert not served.files(".optics/memory")
    assert list(served.files("execution_output")) == ["execution_output/old.html"]


def test_four_sessions_do_not_mix(server, site):
    url = site.show(FORM)

    def work(name):
        with server.session(project_path="team" if name == "Di" else None) as session:
            session.run("Launch App", url)
            session.run("Execute Script", f"document.cookie = '{name}=1'")
            session.run("Enter Text", "Name", name)
            session.run("Enter Text", "Password", f"word-of-{name}")
            session.run("Press Element", "Greet")
            session.run("Get Text", "#out", "store_as=said")
            seen = session.run("Execute Script", "[document.cookie, 'word-of-Ana']")["result"]
            variables = session.get("variables").json()["variables"]
            return variables["said"], variables["town"], *seen

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, ["Ana", "Bo", "Cy", "Di"])) == [
            ("Hello Ana", "Oslo", "Ana=1", "****"),
            ("Hello Bo", "Oslo", "Bo=1", "word-of-Ana"),
            ("Hello Cy", "Oslo", "Cy=1", "word-of-Ana"),
            ("Hello Di", "Lima", "Di=1", "word-of-Ana"),
        ]
