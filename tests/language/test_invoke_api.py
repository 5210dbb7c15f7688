import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs

import pytest

ORDER = {"id": "007", "paid": True, "total": 0.3, "lines": [{"n": 1}, {"n": 0}], "access_token": "issued-by-server"}
AWKWARD = 'a/b?c=d&e="f" <ñ>#'


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen[self.path.split("/")[1]] = SimpleNamespace(path=self.path, headers=self.headers, body=body)
        self.send_response({"/gone": 404, "/moved": 302, "/loop": 302}.get(self.path, 200))
        self.send_header(
            "Location", f"http://localhost:{self.server.server_port}/there" * (self.path == "/moved") or "/loop"
        )
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            while self.path == "/drip":
                self.wfile.write(b" ")
                time.sleep(0.05)
            texts = {"/page": "<html>", "/huge": " " * 11_000_000, "/echo": self.headers.get("Authorization", "")[7:]}
            self.wfile.write(texts.get(self.path, json.dumps(ORDER)).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


def call(endpoint="/order", request=None, **expected):
    return {"endpoint": endpoint, "request": request or {}, "expected_result": expected}


def asserting(path, condition):
    return call(jsonpath_assertions=[{"path": path, "condition": condition}])


def post(endpoint, body, kind=None):
    return call(endpoint, {"method": "POST", "body": body, "headers": {"Content-Type": kind} if kind else {}})


PASSING = {
    "status": call("/gone", expected_status=404),
    "redirect_status": call("/loop", expected_status=302),
    "redirect": call("/moved", {"headers": {"X-Api-Key": "key-for-one-host", "Accept": "a/b"}}, expected_status=200),
    "schema": call(json_schema={"required": ["id"], "properties": {"id": {"type": "string"}}}),
    "text": asserting("$.id", "$ == '007'"),
    "number": asserting("total", "$ == 0.1 + 0.2"),
    "flag": asserting("$.paid", "$ == true"),
    "length": asserting("$.lines", "len($) == 2 and $[0]['n'] == ${one}"),
    "every_match": asserting("$.lines[*].n", "$ >= 0"),
    "extract": call(extract={"order": "$.id", "counts": "$.lines[*].n", "grant": "$.access_token"}),
    "url": call("/url/${awkward}?q=${awkward}"),
    "json": post("/json", {"note": "${awkward}", "list": [1, "n=${one}"]}),
    "json_text": post("/json_text", '{"note": "${awkward}", "bare": ${awkward}, "n": ${one}}'),
    "form": post("/form", {"note": "${awkward}"}, "application/x-www-form-urlencoded"),
    "form_text": post("/form_text", "note=${awkward}"),
    "xml": post("/xml", "<note>${awkward}</note>", "text/xml"),
}
# With what was expected, and what came.
NEAR_MISSES = {
    "other_status": (call(expected_status=201), "201", "200"),
    "unchecked_error": (call("/gone"), "below 400", "404"),
    "other_type": (call(json_schema={"properties": {"id": {"type": "integer"}}}), "type: integer", "007"),
    "other_format": (call(json_schema={"properties": {"id": {"format": "email"}}}), "format: email", "007"),
    "other_text": (asserting("$.id", "$ == '7'"), "$ == '7'", "007"),
    "true_is_not_one": (asserting("$.paid", "$ == 1"), "$ == 1", "true"),
    "one_match_fails": (asserting("$.lines[*].n", "$ > 0"), "$ > 0", "0"),
    "not_a_number": (asserting("$.paid", "$ > 0"), "$ > 0", "true"),
    "no_match": (asserting("$.gone", "$ != 1"), "a value at $.gone", '"access_token": "****"'),
    "nothing_to_extract": (call(extract={"order": "$.gone"}), "a value at $.gone", '"id": "007"'),
    "not_json": (call("/page", extract={"order": "$.id"}), "JSON", "<html>"),
    "echo": (call("/echo", {"headers": {"Authorization": "Bearer ${key}"}}, extract={"order": "$.id"}), "JSON", "****"),
}
REFUSED = {
    "remote_schema": (call(json_schema={"$ref": "{url}/fetched"}), "is not fetched"),
    "header_break": (call("/split", {"headers": {"X-Note": "${two_lines}"}}), "line break"),
    "parent_path": (call("/climb/${dots}"), "another path"),
    "huge": (call("/huge"), "limit of 10 MB"),
    "drip": (call("/drip", {"timeout": 0.3}), "within 0.3 s"),
    "endless": (call("/loop"), "more than 10 times"),
    "constant": (asserting("$.id", "1 == 1"), "checks nothing"),
}


@pytest.fixture(scope="module")
def run(shared_project):
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        server.seen, url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        apis = PASSING | {name: case[0] for name, case in (NEAR_MISSES | REFUSED).items()}
        block = json.dumps({"api": {"collections": {"shop": {"base_url": "${site}", "apis": apis}}}}, indent=1)
        shared_project.write("api.yaml", block.replace("{url}", url))
        tests = {name: [f"Invoke API | shop.{name}"] for name in apis}
        tests["extract"] += ["Assert Equality | ${order} | 007", "Run Loop | Count | ${n} | ${counts}"]
        tests["grant"] = ["Invoke API | shop.extract", "Assert Equality | ${grant} | other"]
        values = {"site": url, "awkward": AWKWARD, "one": "1", "dots": "..", "two_lines": "a\\r\\nX: b", "key": "k" * 9}
        shared_project.write_tests(tests, {"Count": ["Sleep | ${n}"]}, **values)
        printed = shared_project.execute(exits=1).printed
        server.shutdown()
    return SimpleNamespace(tests=shared_project.tests, seen=server.seen, printed=printed)


@pytest.mark.parametrize("name", PASSING)
def test_a_call_that_meets_its_checks_passes(run, name):
    assert (run.tests[name]["status"], run.tests[name]["error"]) == ("passed", None)


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_fails_with_expected_and_actual(run, name):
    error, (_, expected, actual) = run.tests[name]["error"], NEAR_MISSES[name]
    assert (error["code"], error["expected"]) == ("E0401", expected)
    assert actual in error["actual"]


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_unsafe_or_past_a_limit_is_refused(run, name):
    assert REFUSED[name][1] in run.tests[name]["error"]["message"]
    assert not {"fetched", "split", "climb"} & set(run.seen)


def test_values_are_escaped_for_their_place(run):
    escaped = "a%2Fb%3Fc%3Dd%26e%3D%22f%22%20%3C%C3%B1%3E%23"
    assert run.seen["url"].path == f"/url/{escaped}?q={escaped}"
    assert json.loads(run.seen["json"].body) == {"note": AWKWARD, "list": [1, "n=1"]}
    assert run.seen["json"].headers["Content-Type"] == "application/json"
    assert json.loads(run.seen["json_text"].body) == {"note": AWKWARD, "bare": AWKWARD, "n": 1}
    assert parse_qs(run.seen["form"].body) == parse_qs(run.seen["form_text"].body) == {"note": [AWKWARD]}
    assert run.seen["xml"].body == "<note>a/b?c=d&amp;e=&quot;f&quot; &lt;ñ&gt;#</note>"


def test_every_match_is_extracted(run):
    assert [step["keyword"] for step in run.tests["extract"]["steps"]].count("Sleep") == 2


def test_credentials_do_not_follow_a_redirect_to_another_host(run):
    assert (run.seen["there"].headers["Accept"], run.seen["there"].headers["X-Api-Key"]) == ("a/b", None)


def test_credentials_are_not_shown(run, shared_project):
    written = run.printed.encode() + b"".join(shared_project.files("execution_output").values())
    assert run.tests["grant"]["error"]["actual"] == "****"
    assert [secret for secret in (b"issued-by-server", b"kkkkkkkkk", b"key-for-one-host") if secret in written] == []
