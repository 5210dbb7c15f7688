"""Tags, environments, users, mocks and the project's own keywords, in the commands that share them."""

import zipfile

import pyotp
import pytest
from rig.terminal import Terminal

KEY = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
KEYWORDS = '''
import pyotp
from optics import keyword

@keyword
def assert_code_is_current(code: str, secret: str, window: int = 1):
    """Check a code as the server would."""
    assert pyotp.TOTP(secret).verify(code, valid_window=window)
'''
SHOP = """<p id=who></p><button onclick="document.cookie='name=ana'">Sign in</button>
<button onclick="fetch('/orders', {method: 'POST', body: 'qty=2&password=' + ['tea', 'pot-77'].join('')})
  .then((reply) => reply.text()).then((text) => who.textContent = text)">Order</button>
<script>who.textContent = document.cookie ? 'Hello ana' : 'Guest'</script>"""
SIGNED_IN = ["Load Session | ana", "Launch App | /", "Assert Presence | Hello ana"]
MODULES = {
    "Sign in": ["Launch App | /", "Press Element | Sign in", "Save Session | ana"],
    "Two users": [*SIGNED_IN, "Switch User | bob", "Launch App | /", "Assert Presence | Guest"],
    "Order": [
        "Mock Request | /orders | 503 | Sold out",
        *SIGNED_IN,
        "Press Element | Order",
        "Assert Presence | Sold out",
        "Assert Request | /orders | POST | qty=3 | 0.2 | soft=true",
        "Assert Request | /orders | POST | contains=password=teapot-77",
    ],
    "Code": ["Get One Time Code | ${otp_secret} | store_as=code", "Assert Code Is Current | ${code} | ${otp_secret}"],
}
TESTS = """test_case,test_step,tags
Suite Setup,Sign in,
Two users,Two users,smoke
Order,Order,shop
Code,Code,smoke
"""


@pytest.fixture
def team(project, site):
    staging = {"base_url": site.show(SHOP), "variables": {"otp_secret": KEY}}
    project.configure(environments={"staging": staging}, keyword_files=["words.py"], isolation="test", trace="failures")
    project.write_suite({}, MODULES)
    project.write("test_cases.csv", TESTS)
    project.write("words.py", KEYWORDS)
    return project


def test_they_work_on_workers(team, site):
    printed = team.execute("--env", "staging", "--workers", 2, exits=1).printed
    statuses = {name: test["status"] for name, test in team.tests.items()}
    assert statuses == {"Two users": "passed", "Order": "failed", "Code": "passed"}
    assert [step["status"] for step in team.tests["Order"]["steps"][-3:]] == ["passed", "failed", "passed"]
    assert "POST /orders" not in site.received
    with zipfile.ZipFile(team.output / team.tests["Order"]["trace"]) as trace:
        written = [printed.encode(), *team.files("execution_output").values(), *map(trace.read, trace.namelist())]
    assert not any(secret in data for data in written for secret in (KEY.encode(), b"teapot-77"))


def test_repair_takes_a_tag_and_an_environment(team):
    team.optics("repair", "--env", "staging", "--tag", "smoke")
    assert list(team.tests) == ["Two users", "Code"]
    assert team.results["environment"] == "staging"


def test_the_live_prompt_completes_and_runs_a_keyword_of_the_project(team):
    with Terminal(team) as live:
        live.press("assert code i\t")
        live.until(lambda: live.line == "optics> Assert Code Is Current")
        live.see("window=")
        live.enter(f" {pyotp.TOTP(KEY).now()} {KEY}", "passed Assert Code Is Current")
