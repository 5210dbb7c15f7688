"""Schemathesis, with every address that a request could lead to pinned to this test's own site."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from optics.keywords.registry import keywords
from optics.words import slug

# These would open an address or run code, so their first parameter is pinned.
PINNED = ("launch_app", "launch_other_app", "execute_script")
WAITING = ("sleep", "detect_and_press", "run_loop")
QUICK = settings(
    max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def test_no_request_gives_a_server_error(server, session, site):
    session.run("Launch App", site.show("<button>Save</button>"))
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) >= 16
    for operation in operations:
        for mode in GenerationMode:
            if operation.method.upper() == "POST" or operation.query or mode is GenerationMode.POSITIVE:
                try_operation(operation, mode, server, session, site)


def try_operation(operation, mode, server, session, site):
    @QUICK
    @given(operation.as_strategy(generation_mode=mode))
    def check(case):
        # Streams never end, and stopping would leave the other routes without a session.
        if "{session_id}" in case.path and not case.path.endswith(("events", "stream", "stop")):
            case.path_parameters["session_id"] = session.id
        if isinstance(case.body, dict) and slug(str(case.body.get("keyword"))) in keywords():
            case.body["keyword"] = "Get Text"
        if case.path.endswith("start"):
            wishes = case.body if isinstance(case.body, dict) else {}
            # No browser starts and no model is opened: the one driver has a capability that is refused.
            driver = {"playwright": {"url": site.url, "capabilities": {"args": ["x"]}}}
            case.body, case.media_type = wishes | {"driver_sources": [driver]}, "application/json"
        case.call_and_validate(base_url=server.url, checks=[not_a_server_error], timeout=60)

    check()


def test_no_parameter_gives_a_server_error(session, site):
    url = site.show("<button>Save</button><input aria-label=Name>")
    session.run("Launch App", url)
    values = st.sampled_from(
        ["Save", "Name", "", "\0", "${", "${x}", "@:", "//[", "a.png", -1, 1e300, True, [], {}, [[]]]
    )

    def check_keyword(keyword):
        @settings(QUICK, max_examples=5)
        @given(st.data())
        def check(data):
            given_ = {
                each.name: 0 if each.type.label == "seconds" else data.draw(values) for each in keyword.parameters[:3]
            }
            if keyword.slug in PINNED:
                given_[keyword.parameters[0].name] = repr(url) if keyword.slug == "execute_script" else url
            reply = session.attempt(keyword.name, **given_)
            assert reply.status_code < 500, reply.text

        check()

    for keyword in keywords().values():
        if keyword.slug not in (*WAITING, "close_and_terminate_app", "invoke_api", "go_back"):
            check_keyword(keyword)
