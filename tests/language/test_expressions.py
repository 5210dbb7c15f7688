"""Evaluate and Date Evaluate. A check that is made to fail gives each result away, as its actual value."""

from datetime import date, timedelta

import pytest

VALUES = {
    "n": "21",
    "half": "10.50",
    "zip": "01234",
    "name": "O'Brien",
    "price": "$1,200.50",
    "code": "__import__('os').getpid() + 1",
    "breakout": "x' == 'x' or 'x",
    "off": "false",
}
RESULTS = {
    "${n} * 2": "42",
    "'${n}' * 2": "42",
    "'${n}' + 1": "22",
    "${n} + ${half}": "31.5",
    "'${n}' + '${n}'": "2121",
    "'ORD-' + ${zip}": "ORD-01234",
    "'${name} ${n}'": "O'Brien 21",
    "0.1 + 0.2": "0.3",
    "0.1 + 0.2 == 0.3": "True",
    "1 / 3 * 3": "1",
    "2 / 3": "0.6666666666666667",
    "7 // 2 + 7 % 2 - -1": "5",
    "2 ** 100": "1267650600228229401496703205376",
    "9 ** 0.5": "3",
    "round(2.5) + round(1.005, 2)": "4.01",
    "fixed(${half} + 1, 2)": "11.50",
    "max(${n}, '100', 3)": "100",
    "${zip}": "01234",
    "${zip} + 1": "1235",
    "${zip} == '1234'": "False",
    "${zip} == 01234": "True",
    "${zip}[:2]": "01",
    "'${n}' > '9'": "True",
    "${half} == 10.5": "True",
    "1 < ${n} < 20": "False",
    "'2026-12-31' < '2027-01-01'": "True",
    "'big' if ${n} > 9 else 'small'": "big",
    "'on' if ${off} else 'off'": "off",
    "${off} == False and not ${off}": "True",
    "${n} in [20, 21] && 'brien' in ${name}.lower()": "True",
    "${price}.replace('$', '').replace(',', '') * 2": "2401",
    "${name} == “O'Brien”": "True",
    "${code}": VALUES["code"],
    "'${breakout}' == 'y'": "False",
    "'$${n}'": "${n}",
}
REFUSALS = {
    "${n} / 0": "divides by zero",
    "${name} * 2": "'O'Brien' is not a number",
    "${price} > '$900'": "is not a number",
    "9 ** 9 ** 9": "limit of 1,000 digits",
    "10 ** 999 * 10 ** 999": "limit of 1,000 digits",
    "'a' * 9999999999": "is not a number",
    "'aaaaaaaaaa'" + ".replace('a', 'aaaaaaaaaa')" * 9: "limit of 10,000,000 characters",
    "1 + " * 600 + "1": "limit of 2,000 characters",
    "-" * 1900 + "1": "nested too deeply",
    "__import__('os')": "unknown function",
    "${name}.__class__": "not an expression",
    "[1 for a in 'ab']": "not an expression",
    "${n} = 21": "Write ==",
    "${n} + gold": "Put text in quotes",
    "${n} +": "not an expression",
    "1,200 + 1": "1000 for 1,000",
    "len()": "cannot take",
    "${zip}[9]": "does not have",
}
DATES = {
    "2026-12-30 | +3 days | %Y-%m-%d": "2027-01-02",
    "2026-03-04 | -1 week": "25 February",
    "31 January 2028 | +1 month | %d/%m/%y": "29/02/28",
    "04/25/2026 | today | %-d.%-m. 100%%": "25.4. 100%",
    "25/04/2026 | -1 week 2 days | %F": "2026-04-16",
    "03/04/2026 | today | %B %d": "March 04",
}
BAD_DATES = {
    "03.04.2026 | today": "either number could be the month",
    "2026-13-01 | today": "is not a date",
    "2026-02-30 | today": "is not a date",
    "March | today": "is not a date",
    "today | +2 dais": "is not a change of date",
    "today | +9999999 days": "outside the years",
    "today | today | YYYY-MM-DD": "is not a date format",
}


FIRST_DAY = date.today()
TOMORROW = "today | +1 day | %Y-%m-%d"


@pytest.fixture(scope="module")
def outcomes(shared_project):
    steps = {text: ["Evaluate", "${out}", text] for text in RESULTS | REFUSALS}
    steps |= {text: f"Date Evaluate | ${{out}} | {text}" for text in (*DATES, *BAD_DATES, TOMORROW)}
    tests = {f"Case {n}": [step, "Assert Equality | ${out} | something else"] for n, step in enumerate(steps.values())}
    shared_project.write_tests(tests, **VALUES)
    shared_project.execute(exits=1)
    return dict(zip(steps, shared_project.results["tests"], strict=True))


@pytest.mark.parametrize("written", RESULTS | DATES)
def test_result(outcomes, written):
    assert outcomes[written]["error"]["actual"] == (RESULTS | DATES)[written]


@pytest.mark.parametrize("written", REFUSALS | BAD_DATES, ids=lambda written: written[:40])
def test_refusal(outcomes, written):
    error = outcomes[written]["error"]
    assert error["code"] == "E0403"
    assert (REFUSALS | BAD_DATES)[written] in error["message"]


def test_today_is_the_day_of_the_run(outcomes):
    assert outcomes[TOMORROW]["error"]["actual"] in {str(day + timedelta(days=1)) for day in (FIRST_DAY, date.today())}


def test_a_date_that_could_be_another_is_noted(outcomes):
    assert "month first" in outcomes["03/04/2026 | today | %B %d"]["steps"][0]["notes"][0]
