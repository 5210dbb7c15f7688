"""An app that repeats its secrets in every way that it can, and a trace that holds none of them."""

import base64
import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, unquote_plus

import pytest
from rig.project import Project
from rig.traces import Trace

TYPED = {"password": 'Zq"ux &blörf/77', "key": "plainfieldvalue", "pin": "8264", "card": "4929173650284716"}
CODE = "739158"
# Optics is told of none of these. Most look like words, so only the place where the app puts them gives them away.
UNTOLD = {
    "cookie": "crumbly-biscuit",
    "bearer": "grizzly-honeypot",
    "header": "overhead-gantry",
    "hidden": "tucked-under-rug",
    "meta": "metaphysical-owl",
    "stored": "larder-chutney",
    "reply": "unspoken_answer",
    "script": "scribbled-margin",
    "attribute": "dangling-luggage",
    "address": "x7k2m9q4",
    "shown": "ghp_R8vT2mK9xW4qL7nB5cJ3",
    "logged": "whispered",
    "prefilled": "remembered-for-you",
    "labelled": "fuzzy-quokka",
    "captioned": "velvet-ukulele",
    "socket": "plugged-wallward",
}
PAGE = """<!doctype html><meta charset=utf-8><meta name=csrf-token content={meta}><link rel=stylesheet href=/look.css>
<form onsubmit="return false"><input type=hidden name=state value={hidden}>
<label>Password <input type=password id=pw></label><label>Remark <input id=remark></label>
<label>PIN <input id=digits></label><label>Number <input id=card></label><input type=password value={prefilled}>
<fieldset id=boxes><input aria-label=First><input><input><input><input><input></fieldset><button>Send</button></form>
<div data-page='{{"t": "{attribute}"}}'>Order INV-2024-000123 for Ada Lovelace</div>
<p>Your new key is {shown}</p><a href="/reset/{address}">Reset</a><ul id=echo></ul><p id=spelt></p>
<label>Access token <input value={captioned}></label>
<code id=api-key>{labelled}</code><iframe srcdoc="<p>Inside</p>"></iframe><div id=host></div><script>
const kept = '{script}';
localStorage.setItem('auth', JSON.stringify({{accessToken: '{stored}'}}));
const show = (text) => echo.append(Object.assign(document.createElement('li'), {{textContent: text, title: text}}));
const in64 = (text) => btoa(String.fromCharCode(...new TextEncoder().encode(text)));
for (const field of [pw, remark]) field.oninput = (event) => {{
  console.log(event.data); fetch(`/keys/${{encodeURIComponent(event.data)}}?q=${{encodeURIComponent(field.value)}}`);
  field.setAttribute('value', field.value); show(field.value);
  history.replaceState(0, '', '?' + new URLSearchParams({{last: field.value}}));
}};
card.oninput = () => card.value = card.value.replace(/\\D/g, '').replace(/(....)(?=.)/g, '$1 ');
boxes.oninput = (event) => event.target.nextElementSibling?.focus();
document.querySelector('button').onclick = async () => {{
  const fields = {{user: 'ada', password: pw.value, remark: remark.value, number: Number(digits.value)}};
  const form = new FormData(); Object.entries(fields).forEach((field) => form.append(...field));
  const headers = {{Authorization: 'Bearer {bearer}', 'X-Thing': '{header}'}};
  for (const body of [JSON.stringify(fields), new URLSearchParams(fields), form, in64(pw.value), pw.value]) {{
    const reply = await (await fetch('/in', {{method: 'POST', body, headers}})).json();
    show(reply.access_token); show(reply.echo);
  }}
  await fetch('/refused', {{method: 'POST', headers: {{Authorization: 'Basic ' + in64('ada:' + pw.value)}}}});
  new WebSocket(`ws://${{location.host}}/live?token={socket}`);
  for (const secret of [pw.value, remark.value]) {{
    for (const start of ['', 'a', 'ab']) show(in64(start + secret));
    [encodeURIComponent(secret), secret.toUpperCase(), JSON.stringify(secret)].forEach(show);
    show([...new TextEncoder().encode(secret)].map((byte) => byte.toString(16).padStart(2, 0)).join(''));
    spelt.append(...[...secret].map((key) => Object.assign(document.createElement('b'), {{textContent: key}})));
  }}
  ['{bearer}', '{meta}', '{stored}', `Your PIN is ${{digits.value}}.`].forEach(show);
  console.log({{password: '{logged}'}}, fields); console.error('Could not save the order');
  document.body.className = remark.value; document.body.style.setProperty('--x', `"${{remark.value}}"`);
  document.body.append(Object.assign(new Image(), {{src: '/drawn.svg?text=' + remark.value}}));
  document.body.append(Object.assign(new Image(), {{src: '/in'}}));
  frames[0].document.body.append(pw.value); host.attachShadow({{mode: 'open'}}).append(pw.value);
  history.pushState(0, '', `/done/${{remark.value}}#access_token={bearer}`); document.title = pw.value;
  setTimeout(() => {{ throw new Error('Bad ' + pw.value); }});
  show('Sent');
}};
</script>""".format(**UNTOLD)


class LeakyApp(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        signed_in = {"access_token": UNTOLD["reply"], "echo": UNTOLD["cookie"], "note": UNTOLD["script"]}
        refused = {"detail": [{"msg": "The account is locked", "input": UNTOLD["script"]}]}
        status, kind, body = {
            "/": (200, "text/html", PAGE),
            "/look.css": (200, "text/css", f"p {{ background: url(/p.png?token={UNTOLD['header']}) }}"),
            "/drawn.svg": (200, "image/svg+xml", f"<svg xmlns='http://www.w3.org/2000/svg'><text>{query}</text></svg>"),
            "/in": (200, "application/json", json.dumps(signed_in)),
            "/refused": (401, "application/json", json.dumps(refused)),
        }.get(path, (200, "text/plain", ""))
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Set-Cookie", f"sessionid={UNTOLD['cookie']}; HttpOnly")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def project(tmp_path_factory, slow):
    project = Project(tmp_path_factory.mktemp("leaky") / "project")
    project.configure(trace="failures", wait=5)
    project.env["TMPDIR"] = str(tmp_path_factory.mktemp("temporary"))
    with ThreadingHTTPServer(("127.0.0.1", 0), LeakyApp) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        steps = [
            f"Launch App | http://127.0.0.1:{server.server_port}/",
            f"Enter Text | Password | {TYPED['password']}",
            f"Enter Text | Remark | @:{TYPED['key']}",
            f"Enter Text | css=#digits | @:{TYPED['pin']}",
            f"Enter Text | Number | @:{TYPED['card']}",
            f"Enter Text | First | @:{CODE}",
            "Press Element | Send",
            "Assert Presence | Sent",
            "Assert Text | css=p | Welcome | 0.1",
        ]
        project.write_tests({"Leaks": steps})
        project.execute(exits=1)
        server.shutdown()
    return project


@pytest.fixture(scope="module")
def trace(project):
    return Trace(project.output / project.tests["Leaks"]["trace"])


def strings_in(data, skipped=()):
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        yield from strings_in([value for name, value in data.items() if name not in skipped], skipped)
    elif isinstance(data, list):
        for item in data:
            yield from strings_in(item, skipped)


def readings_of(trace):
    """The trace's text as it is, and with each encoding undone."""
    text = trace.text + "\n".join(strings_in([trace.events, trace.requests]))
    yield from (text, unquote_plus(text), text.replace(" ", ""))
    for run in set(re.findall(r"[A-Za-z0-9+/]{8,}", text)):
        for start in range(4):
            yield base64.b64decode(run[start:][: (len(run) - start) // 4 * 4]).decode(errors="ignore")
        with contextlib.suppress(ValueError):
            yield bytes.fromhex(run).decode(errors="ignore")
    # What is spelt one key at a time.
    for part in (trace.of_type("frame-snapshot"), trace.of_type("console")):
        yield "".join(piece for piece in strings_in(part) if len(piece) == 1 and piece not in "BP")
    yield "".join(unquote(request["request"]["url"]).partition("/keys/")[2][:1] for request in trace.requests)


def test_no_part_of_a_secret_is_in_it(trace):
    everything = "\n".join(readings_of(trace)).lower()
    secrets = {**TYPED, **UNTOLD, "code": CODE}
    del secrets["pin"]
    parts = {secret[at : at + 6].lower(): name for name, secret in secrets.items() for at in range(len(secret) - 5)}
    # Times are long numbers, which hold any few digits by chance.
    everything = re.sub(r"\d+\.\d+", "", everything)
    assert {name for part, name in parts.items() if part in everything} == set()
    assert not re.search(rf"\b{TYPED['pin']}\b", everything)


def test_what_explains_a_failure_is_still_in_it(trace):
    assert trace.titles[-1] == "Assert Text | css=p | Welcome | 0.1"
    assert "Your new key is ****" in trace.errors[0]
    for shown in ("Order INV-2024-000123 for Ada Lovelace", "Your PIN is ****.", "Could not save the order", "Inside"):
        assert shown in trace.text
    [refused] = [entry for entry in trace.requests if entry["response"]["status"] == 401]
    answer = trace.files[f"resources/{refused['response']['content']['_sha1']}"]
    assert json.loads(answer) == {"detail": [{"msg": "The account is locked", "input": "****"}]}
    assert {"name": "authorization", "value": "****"} in refused["request"]["headers"]
    sent = [
        json.loads(entry["request"]["postData"]["text"]) for entry in trace.requests if "postData" in entry["request"]
    ]
    assert sent == [dict.fromkeys(["user", "password", "remark", "number"], "****")] * 3


def test_no_temporary_file_is_left(project, tmp_path_factory):
    [folder] = tmp_path_factory.getbasetemp().glob("temporary[0-9]")
    assert [path.name for path in folder.rglob("*") if path.is_file()] == []
