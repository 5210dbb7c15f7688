"""What is stored of a request, and which other requests are the same."""

import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from optics.drivers.network import Carrier, SentRequest
from optics.effects.addresses import destination, path_pattern
from optics.effects.effect import ActionEffect, ObservedEffect
from optics.effects.requests import ReadRequest
from optics.heal.redaction import Redactor
from optics.secrets import Secrets

SHOP = "https://shop.test"
FORM = "application/x-www-form-urlencoded"


def redact(text):
    redactor = Redactor(Secrets(["hidden-horse"]))
    redactor.typed("Blue Mug")
    return redactor.text(text)


def request(line, body="", content_type="", carrier=Carrier.CALL):
    method, address = line.split(" ", 1)
    url = address if "://" in address else SHOP + address
    body = body if isinstance(body, str) else json.dumps(body)
    return ReadRequest(SentRequest(method, url, carrier, 0, SHOP, content_type, body), SHOP, redact)


def link(address):
    return request(f"GET {address}", carrier=Carrier.NAVIGATION)


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/orders/7/archive/", "/orders/*/archive"),
        ("/v2/orders/INV-1001.json", "/v2/orders/INV-*.json"),
        ("/o/0b9e1c4a-abcd-4bcd-abcd-1f2e3d4c5b6a/x", "/o/*/x"),
        ("/share/V1StGXR8_Z5jdHi6B", "/share/*"),
        ("/rpc/archiveOrderV2", "/rpc/archiveOrderV*"),
        ("/s/xKqTzAbf/KXQPLM", "/s/*/*"),
        ("/rpc/getById/GetPDFReport/APIKeys/CANCEL", "/rpc/getById/GetPDFReport/APIKeys/CANCEL"),
        ("/users/ana@shop.test/ban", "/users/*/ban"),
        ("/reset/hidden-horse", "/reset/*"),
        ("/products/blue%20mug", "/products/*"),
        ("/cart;jsessionid=ABCDEF", "/cart"),
        ("/заказы/7", "/заказы/*"),
    ],
)
def test_an_address_loses_the_parts_that_change(path, pattern):
    assert path_pattern(path, redact) == pattern


def mutation(name, root):
    return {
        "query": f"# A note\nmutation {name}($id: ID!) {{ done: {root}(id: $id) {{ id }} }}",
        "variables": {"id": 1},
    }


def livewire(method):
    return request("POST /livewire/update", {"components": [{"calls": [{"method": method, "params": [7]}]}]})


def server_action(digest):
    sent = SentRequest("POST", f"{SHOP}/orders", Carrier.CALL, 0, SHOP, body="[7]")
    sent.read_headers({"next-action": digest})
    return ReadRequest(sent, SHOP, redact)


DIGESTS = ("7f3a9c0de1b24c5d8e6f7a8b9c0d1e2f", "00c1d2e3f4a5b6c7d8e9fa0b1c2d3e4f")
SAME = {
    "an id in a field's name": tuple(request("POST /a", f"cart[{each}][qty]=1&{each}=1", FORM) for each in DIGESTS),
    "an id in a command's field": tuple(request("POST /a", {"task": each}) for each in DIGESTS),
    "a command in a list": (livewire("store"), livewire("store")),
    "records in a list": tuple(request("PUT /a", {"all": [{"task": each}]}) for each in ("Buy tea", "Call Ana")),
    "values": (request("POST /a", {"note": "x", "to": [1]}), request("POST /a", {"to": [2, 3], "note": "y"})),
    "a token": (request("POST /a", "n=1", FORM), request("POST /a?_=5", "n=2&csrf_token=z", FORM)),
    "numbered fields": (request("POST /a", "row-1=a", FORM), request("POST /a", "row-7=a&row-8=b", FORM)),
    "an override": (request("DELETE /a/1"), request("POST /a/2", "_method=delete", FORM)),
    "a test server": (request("POST https://api.shop.com/a"), request("POST https://api.test.shop.com/a")),
    "a link's new parameter": (link("/a?page=1"), link("/a?page=2&from=/b")),
    "a whole record's state": tuple(request("PUT /a", {"a": 1, "b": 2, "c": 3, "status": each}) for each in "xy"),
}
OTHER = {
    "another command in a list": (livewire("store"), livewire("erase")),
    "a command in a header": tuple(map(server_action, DIGESTS)),
    "a command with no field": (request("POST /a?/store"), request("POST /a?/erase")),
    "a state in brackets": tuple(request("POST /a", f"order[status]={each}", FORM) for each in ("stored", "void")),
    "a control that posts back": tuple(request("POST /a", f"__EVENTTARGET=a${each}", FORM) for each in "xy"),
    "the app's own tracking": tuple(request("POST /parcels/7/tracking", {each: 1}) for each in ("seen", "lost")),
    "method": (request("POST /a"), request("PUT /a")),
    "host": (request("POST /a"), request("POST https://pay.example/a")),
    "a field more": (request("POST /a", {"id": 1}), request("POST /a", {"id": 1, "refund": 5})),
    "a nested field": (request("POST /a", {"set": {"a": 1}}), request("POST /a", {"set": {"b": 1}})),
    "a flag": (request("POST /a", {"approved": True}), request("POST /a", {"approved": False})),
    "a remote call": (request("POST /a", {"method": "store"}), request("POST /a", {"method": "erase"})),
    "the control's own word": (request("POST /a", {"as": "archive"}), request("POST /a", {"as": "junk"})),
    "an operation": (request("POST /g", mutation("A", "a")), request("POST /g", mutation("B", "a"))),
    "an operation's field": (request("POST /g", mutation("", "store")), request("POST /g", mutation("", "erase"))),
    "a tab": (link("/a?tab=open"), link("/a?tab=closed")),
    "a link's new command": (link("/a"), link("/a?action=delete")),
}


@pytest.mark.parametrize("case", SAME | OTHER)
def test_two_requests_are_the_same_or_not(case):
    old, new = (SAME | OTHER)[case]
    assert old.pattern("Archive").fits(new) == (case in SAME)


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        ({"query": "{ orders { id } }"}, False),
        ({"query": "fragment F on O { id } query A { a { ...F } }"}, False),
        ({"query": "query A { a } mutation B { b }", "operationName": "B"}, True),
        ([{"query": "{ a }"}, mutation("B", "b")], True),
        ({"operationName": "Stored", "extensions": {}}, True),
        ({"query": "kettle"}, True),
    ],
)
def test_only_a_graphql_query_is_no_write(body, writes):
    assert request("POST /graphql", body).writes == writes


def test_a_request_that_every_control_sends_proves_nothing():
    tracked = request("POST /analytics", {"event": "click"})
    effect = ActionEffect((tracked.pattern(),), came_up=("Preferences",))
    assert effect.proof_in(ObservedEffect([tracked], new_texts=["Share"])) == ""
    assert effect.proof_in(ObservedEffect(new_texts=["Preferences"]))
    assert not ActionEffect((tracked.pattern(),)).is_comparable


def test_a_destination_keeps_no_token():
    assert destination(f"{SHOP}/a", f"{SHOP}/b/7?code=abc#access_token=abc", redact) == "/b/*#*"
    assert destination(f"{SHOP}/a?x=1", f"{SHOP}/a?x=2", redact) == ""


VALUES = st.text("qzxj", min_size=8, max_size=12)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(VALUES, st.sampled_from(["{}", "a={}", '{{"action": "{}"}}', '["{}"]', '{{"a": {{"b": ["{}"]}}}}']), st.text())
def test_no_value_is_stored_and_any_body_can_be_read(value, shape, junk):
    sent = request(f"POST /a?sid={value}&{value}", shape.format(value))
    assert value not in repr(sent.pattern(value))
    assert sent.pattern().fits(sent)
    assert request("POST /a", junk).pattern().path == "/a"
