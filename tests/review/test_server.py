"""What `optics review` serves and writes, and what it refuses to."""

import html
import io
import json
import re
import shutil
import socket
import sys

import httpx
import pytest
import yaml
from PIL import Image
from rig.authoring import ByObjective
from rig.model import press
from rig.processes import wait_for

from optics.review.hidden_values import masked_lines


class Client:
    """It asks as the page does."""

    def __init__(self, server):
        self.origin = server.url.rsplit("/", 2)[0]
        self.http = httpx.Client(base_url=server.url, trust_env=False, timeout=60)

    def keys(self):
        rows = re.findall(r'data-key="(\w+)" data-name="([^"]*)"', self.http.get("").text)
        return [(html.unescape(name), key) for key, name in rows]

    def item(self, name):
        return self.http.get(f"items/{dict(self.keys())[name]}").text

    def tickets(self, name):
        return re.findall(r'data-ticket="([^"]+)"', self.item(name))

    def decide(self, ticket):
        outcome = self.http.post("decide", content=ticket, headers={"Origin": self.origin}).json()
        return outcome["done"], " ".join(outcome["lines"])

    def everything(self):
        return html.unescape(self.http.get("").text + "".join(self.http.get(f"items/{k}").text for _, k in self.keys()))


def stored(project):
    return project.files() | project.files("baselines", ".optics/memory", ".optics/versions")


def test_only_its_own_page_may_read_or_decide(ran, review, secrets):
    server, before = review(ran), stored(ran)
    client = Client(server)
    http, own = client.http, {"Origin": client.origin}
    [picture, *_] = re.findall(r'src="(pictures/\w+)"', client.item("card"))
    assert http.get(picture).headers["Content-Type"] == "image/png"
    for path in ("", "listing", picture, f"items/{client.keys()[0][1]}"):
        refused = [http.get(f"{client.origin}/{token}{path}") for token in ("", "wrong/", "é/")]
        refused += [http.get(path, headers={name: "shop.test"}) for name in ("Host", "Origin")]
        assert {(reply.status_code, "Gift" in reply.text) for reply in refused} == {(403, False)}
    actual = next(ran.output.glob("screenshots/actual-*")).name
    for path in ("decide", "pictures/..%2f..%2felements.csv", f"pictures/{actual}", "elements.csv", "items/none"):
        assert http.get(path).status_code == 404

    [ticket, _] = client.tickets("browse")
    rebound = {"Host": "shop.test", "Origin": "http://shop.test"}
    for headers in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}, rebound):
        assert http.post("decide", content=ticket, headers=headers).status_code == 403
    assert http.post(f"{client.origin}/wrong/decide", content=ticket, headers=own).status_code == 403
    assert http.post("decide", content="x" * 2000, headers=own).status_code == 400
    assert http.put("decide", content=ticket, headers=own).status_code == 501
    assert not client.decide("made-up")[0]

    policy = http.get("").headers["Content-Security-Policy"]
    assert all(part in policy for part in ("default-src 'none'", "frame-ancestors 'none'"))
    assert "unsafe" not in policy
    everything = client.everything()
    assert "Written,Enter Text,css=#key,****" in everything
    assert [secret for secret in secrets if secret in everything] == []
    assert stored(ran) == before
    assert [client.decide(ticket)[0] for _ in range(2)] == [True, False]
    assert "Done    elements.csv:3: added" in server.stop()


def test_a_line_that_holds_a_heal_and_secrets_shows_none_even_with_no_memory(checkout, downloaded, review, secrets):
    rows = (line.split(",") for line in checkout.files()["elements.csv"].decode().split()[1:])
    elements = {name: [value] for name, value in rows} | {"api_token": ['it\'s "x\\y" ünused']}
    (checkout.folder / "elements.csv").unlink()
    shutil.rmtree(checkout.folder / ".optics")
    checkout.write("elements.yaml", yaml.safe_dump({"Elements": elements}, default_flow_style=True, width=9999))
    everything = Client(review(checkout, "--from", downloaded)).everything()
    assert "entry: [****]" in everything
    assert [secret for secret in [*secrets, "nused"] if secret in everything] == []


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("1234", "pin,1234,"),
        ('a"b,c-long', 'x,"a""b,c-long"'),
        ("two words", "x: two\n  words"),
        ("@:p\\w", "p\\\\w"),
        ("-" * 40 + "two", "-" * 99 + "," + "-" * 40 + "two"),
    ],
)
def test_a_secret_is_masked_however_its_file_spells_it(value, written):
    lines = masked_lines(f"{written}\nkept,12345", [value])
    assert (len(lines), lines[-1]) == (written.count("\n") + 2, "kept,12345")
    assert not re.search(r"1234|long|two|words|w$", " ".join(lines[:-1]))


def test_a_heal_a_draft_or_a_baseline_that_changed_since_it_was_shown_is_refused(original, ran, review, model):
    client = Client(review(ran))
    tickets = [each for name in ("browse", "Gift", "All 7 heals in use") for each in client.tickets(name)]
    tickets.append(client.tickets("card")[0])
    pages = original.site.pages
    pages["/shop"] = pages["/shop"].replace("data-x=browse>Browse", "data-testid=look>Browse now")
    pages["/gift"] = pages["/gift"].replace("<a href=#extras>Extras</a>", "<input type=button value=More>")
    pages["/card"] = pages["/card"].replace("teal", "pink")
    ran.use_model(model)
    ByObjective(model, {"Gift": [press("More")]})
    ran.execute("--strategy", "adaptive_heal", "--include", "Shop", "--include", "Gift", "--include", "Card", exits=1)
    before = stored(ran)
    assert [client.decide(ticket)[0] for ticket in tickets] == [False] * 6
    assert stored(ran) == before
    assert "data-testid=look" in client.item("browse")

    [approve, _] = client.tickets("card")
    baseline = next(ran.folder.glob("baselines/*/*"))
    Image.new("RGB", (300, 20), "blue").save(baseline)
    assert "no longer the baseline that the run saw" in client.decide(approve)[1]
    assert len(client.tickets("card")) == 1
    ran.write("elements.csv", "Element_Name,Element_ID\n<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    assert "have a mistake" in client.http.get("").text


def test_a_first_baseline_keeps_its_masks_and_one_that_never_rests_is_not_offered(original, checkout, review):
    notes = Image.open(io.BytesIO(*checkout.files("baselines").values())).info["optics"]
    shutil.rmtree(checkout.folder / "baselines")
    checkout.execute("--include", "Card", exits=1)
    client = Client(review(checkout))
    assert client.decide(client.tickets("card")[0])[0]
    assert Image.open(io.BytesIO(*checkout.files("baselines").values())).info["optics"] == notes
    checkout.execute("--include", "Card")

    moving = "<script>let n = 0; setInterval(() => card.style.background = `hsl(${n += 37} 80% 50%)`, 20)</script>"
    original.site.pages["/card"] += moving
    checkout.execute("--include", "Card", exits=1)
    assert "still changing" in client.item("card")
    assert len(client.tickets("card")) == 1


@pytest.mark.parametrize("change", ["file", "linked file", "picture", "linked picture"])
def test_downloaded_results_reach_nothing_outside_their_folder_or_the_project(
    checkout, downloaded, review, tmp_path, change
):
    results = json.loads((downloaded / "results.json").read_bytes())
    comparison = results["tests"][-1]["steps"][-1]["comparison"]
    (tmp_path / "outside").mkdir()
    private = shutil.copy(downloaded / comparison["actual"], tmp_path / "outside/private.png")
    if change == "file":
        comparison["file"] = "baselines/../../outside/card.png"
    elif change == "linked file":
        (checkout.folder / "baselines/out-1x1").symlink_to(tmp_path / "outside")
        comparison |= {"file": "baselines/out-1x1/card.png", "baseline": None}
        results["tests"][-1]["steps"][-1]["error"]["code"] = "E0501"
    elif change == "picture":
        comparison["actual"] = "../outside/private.png"
    else:
        (downloaded / comparison["actual"]).unlink()
        (downloaded / comparison["actual"]).symlink_to(private)
    (downloaded / "results.json").write_text(json.dumps(results))
    client = Client(review(checkout, "--from", downloaded))
    shown = client.item("card") if "card" in dict(client.keys()) else ""
    assert "Approve" not in shown
    assert 'alt="Picture"' not in shown or change == "linked file"


def test_a_shared_module_is_copied_unless_the_other_change_is_chosen(ran, review):
    ran.write("test_cases.csv", ran.files()["test_cases.csv"] + b"Another,Gift,\r\n")
    client = Client(review(ran))
    assert "Gift v2,Press Element,Extras" in client.item("Gift")
    _, _, for_every_test = client.tickets("Gift")
    assert "has changed for 'Another' too" in client.decide(for_every_test)[1]
    assert b"v2" not in ran.files()["modules.csv"]


def test_an_empty_project_says_so_in_the_browser_that_it_opens(project, review, tmp_path):
    project.write_tests({"Nap": ["Sleep | 0"]})
    opened = tmp_path / "opened"
    script = project.write("../browser.py", f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    project.env["BROWSER"] = f"{sys.executable} {script} %s"
    server = review(project, opens=True)
    wait_for(lambda: opened.exists() and opened.read_text() == server.url)
    assert "Nothing needs a decision" in Client(server).http.get("").text
    assert "project: nothing needs a decision" in server.stop()

    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"port {port} is in use" in project.optics("review", "--port", port, exits=2).stderr
    assert "no results.json" in project.optics("review", "--from", "nowhere", exits=2).stderr
    assert "nowhere" in project.optics("review", "--env", "nowhere", exits=2).stderr
