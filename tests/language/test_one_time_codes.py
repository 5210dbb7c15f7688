"""Get One Time Code, and the mistakes with sessions, mocks and codes that show before a run."""

import hmac
import time

import pytest

KEY = b"12345678901234567890"
SPACED = "gezd gnbv gy3t qojq gezd gnbv gy3t qojq"
PLAIN = SPACED.replace(" ", "").upper()


def code_at(moment, period, digits):
    digest = hmac.digest(KEY, int(moment // period).to_bytes(8), "sha1")
    start = digest[-1] & 15
    return str(int.from_bytes(digest[start : start + 4]) & 0x7FFFFFFF)[-digits:]


def test_a_code_is_right_and_its_key_is_in_no_report(project, site):
    address = f"otpauth://totp/Shop:ana?secret={PLAIN}&period=2&digits=8"
    tests = {
        "Codes": [
            f"Launch App | {site.show('')}",
            f"Get One Time Code | {SPACED} | store_as=code",
            "Execute Script | tell('${code}')",
            "Get One Time Code | ${address} | store_as=code",
            "Execute Script | tell('${code}')",
        ],
        "Skipped": ["Assert Equality | a | b", "Get One Time Code | MFRGGZDFMZTWQ2LK # Use MFRGGZDFMZTWQ2LK"],
        "Cut": ["Get One Time Code | NBSWY3DP | EB3W64TM"],
        "No key": ["Get One Time Code | hidden1horse=="],
    }
    project.write_tests(tests, address=address)
    began = int(time.time())
    outcome = project.execute(exits=1)
    moments = range(began, int(time.time()) + 1)
    assert site.events[0] in [code_at(moment, 30, 6) for moment in moments]
    assert site.events[1] in [code_at(moment, 2, 8) for moment in moments]
    assert "this is no key in base32" in outcome.printed
    written = outcome.printed + str(project.files("execution_output", ".optics"))
    secrets = (SPACED, PLAIN, "MFRGGZDF", "NBSWY3DP", "EB3W64TM", "hidden1horse")
    assert [secret for secret in secrets if secret in written] == []


@pytest.mark.parametrize(
    ("steps", "exits", "said"),
    [
        (["Save Session | admin", "Load Session | amdin"], 2, "no session is saved as 'amdin'. Did you mean 'admin'?"),
        (["Execute Module | Offline"], 0, "this mock ends with the Suite Setup"),
        (["Mock Request | api/orders"], 2, "'api/orders' would fit no address"),
        (["Assert Request | /orders | PSOT"], 2, "Did you mean 'POST'?"),
    ],
)
def test_dry_run_finds_the_mistake(project, steps, exits, said):
    tests = {"Suite Setup": steps, "Any": ["Assert Request | /orders"]}
    project.write_tests(tests, {"Offline": ["Mock Request | /orders | 503"]})
    assert said in project.optics("dry_run", exits=exits).printed
