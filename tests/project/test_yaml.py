import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from optics.project.api import ApiCall
from optics.project.steps import join_step

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
VALUE = st.text("ab0 :#-,[]{}'\"\\*&!é😀", min_size=1, max_size=8) | st.sampled_from(["007", "no", "null", "1e3"])


@seeded
@given(st.lists(VALUE, min_size=1, max_size=3), st.sampled_from([True, False, None]), st.sampled_from(["\n", "\r\n"]))
def test_dumped_suites_read_back(folder, values, flow, line_end):
    suite = {"Elements": {"name": values}, "modules": [{"M": [join_step("Enter Text", values)]}]}
    folder.write("s.yaml", yaml.safe_dump(suite, default_flow_style=flow, line_break=line_end).encode())
    assert (folder.elements(), folder.steps("M")) == ({"name": values}, [("Enter Text", *values)])


def test_every_shape(folder):
    suite = """
        test_cases:
          - 007: [M, {M: Sign in}]
        MODULES:
          M:
            - Press Element ${go}: press the Go button
            - Launch App http://shop.test/#top  # Comment
            - 'Assert Presence "Total: 5"'
            - {Press Element Save: Save}
        Elements:
          code: &code 007
          answer: [No, null, *code]
          code: 1.10
    """
    project = folder.write("suite.yml", suite).clean()
    assert [(row.module, row.text) for row in project.cases["007"].objectives] == [("M", ""), ("M", "Sign in")]
    assert [(step.cells, step.instruction, step.source.line) for step in project.modules["M"].steps] == [
        (("${go}",), "press the Go button", 5),
        (("http://shop.test/#top",), "", 6),
        (("Total: 5",), "", 7),
        (("Save",), "Save", 8),
    ]
    assert folder.elements() == {"code": ["007", "1.10"], "answer": ["No", "null", "007"]}


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("Press Element #login", "comment"),
        ('Assert Presence "Order #5"', "comment"),
        ("Assert Presence Total: 5", "colon"),
        ("Assert Presence Status: paid", "colon"),
        ("Assert Presence Total:", "colon"),
        ("Press Element ${go}:\u00a0press it", "no-break space"),
        ('Assert Presence "Error: not found"', "colon"),
        ("Press Element //a[.='Step: go on']", "colon"),
        ("Launch App: http://shop.test", "colon"),
        ('Press Element "Save all', "never closed"),
        ("[Sleep 1, Sleep 2]", "indentation"),
        ("Sleep 1\n\t- Sleep 2", "not tabs"),
        ("Sleep 1\n      - Assert Presence Done", "joins this item"),
        ("Enter Text a\n      Sleep 1", "joins this item"),
    ],
)
def test_a_step_that_yaml_would_misread_is_an_error(folder, step, cause):
    (error,) = folder.write("s.yaml", f"Modules:\n  - M:\n    - {step}\n").errors()
    assert error.startswith(f"s.yaml:{3 + step.count(chr(10))}: ")
    assert cause in error


def test_a_colon_in_a_check_that_could_be_an_instruction_is_a_warning(folder):
    (warning,) = folder.write("s.yaml", "Modules:\n  - M:\n    - Assert Presence Error: wrong password\n").warnings()
    assert warning.startswith("s.yaml:3: YAML reads ': '")


@pytest.mark.parametrize("value", ["#login", "Order #5", "[name=q]", "!important", "*.css", "@:hunter22", "{a: b}"])
def test_a_value_that_yaml_would_misread_is_an_error(folder, value):
    (error,) = folder.write("s.yaml", f"Elements:\n  name: {value}\n").errors()
    assert error.startswith("s.yaml:2: ")
    assert "quotes" in error
    assert "hunter22" not in error


def test_repeated_keys_lose_nothing(folder):
    folder.write("s.yaml", "Modules:\n  A: [Sleep 1]\nModules:\n  B: [Sleep 2]\n---\nModules:\n  A: [Sleep 3]\n")
    assert folder.errors() == ["s.yaml:7: the module 'A' is already defined on line 2. Rename or remove one."]
    assert list(folder.load().modules) == ["A", "B"]


def test_limits(folder):
    aliases = "".join(f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    folder.write("aliases.yaml", f"Elements:\n  a0: &a0 x\n{aliases}")
    folder.write("deep.yaml", "Elements:\n  a: " + "[" * 100_000)
    folder.write("large.yaml", b"Elements:\n" + b"#" * 11_000_000)
    aliased, deep, large = folder.errors()
    assert "limit of 200,000 values" in aliased
    assert "limit of 64 levels" in deep
    assert "limit of 10 MB" in large


API = """
api:
  collections:
    shop:
      base_url: http://shop.test
      global_headers: {Accept: text/plain, X-Tries: 1, Authorization: Bearer abcdef}
      apis:
        order:
          name: Order
          endpoint: /orders/${id}
          request:
            method: post
            headers: {accept: application/json}
            body: {count: 2, gift: false, zip: 01234, day: 2026-01-02, note: null, id: "7"}
          expected_result:
            expected_status: 201
            json_schema: {type: object, minProperties: 1}
            jsonpath_assertions:
              - {path: $.items, condition: len($) > 0}
            extract: {order: $.id}
"""


def test_an_api_call(folder):
    project = folder.write("config.yaml", f"driver_sources: [playwright]{API}").clean()
    call = project.apis["shop.order"]
    assert call == ApiCall(
        name="shop.order",
        base_url="http://shop.test",
        endpoint="/orders/${id}",
        method="POST",
        headers={"accept": "application/json", "X-Tries": "1", "Authorization": "Bearer abcdef"},
        body={"count": 2, "gift": False, "zip": "01234", "day": "2026-01-02", "note": None, "id": "7"},
        expected_status=201,
        json_schema={"type": "object", "minProperties": 1},
        assertions=[("$.items", "len($) > 0")],
        extract={"order": "$.id"},
        source=call.source,
    )
    assert "Bearer abcdef" in project.secrets


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("expected_status", "expect_status", "api.yaml:15: unknown key 'expect_status' in expected_result. Did you"),
        ("expected_result", "expected", "api.yaml:14: unknown key 'expected' in an API."),
        ("201", "ok", "api.yaml:15: expected_status should be one HTTP status"),
        (", condition: len($) > 0", "", "api.yaml:18: an assertion needs a path and a condition"),
        ("extract: {order: $.id}", "jsonpath_assertions: []", "api.yaml:19: 'jsonpath_assertions' is already set"),
    ],
)
def test_a_check_of_an_api_is_never_dropped(folder, right, wrong, message):
    (error,) = folder.write("api.yaml", API.replace(right, wrong)).errors()
    assert error.startswith(message)
