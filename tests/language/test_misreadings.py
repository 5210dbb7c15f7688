"""Steps that run, but not as they were meant, and the ordinary steps that look like them."""

import pytest
from rig.project import Project

ELEMENTS = """\
Elements:
  title: css=h1
  error_banner: css=.error
  Saved: saved
  number: 42
  long_wait: 60
  password: hunter2-secret
  page_title: Home | Shop
  misspelt: ccs=.error
"""
NEVER_FAILS = "never fails, and nothing keeps its answer"
# By step, a part of its one warning. Empty for a step that draws none.
IN_YAML = {
    "Assert Presence Order 42": 'Write "Order 42" if that is the text, or else timeout=42.',
    "Assert Visibility text=Order 42 rule=all": '"text=Order 42"',
    "Validate Element Bestellung 42 all": '"Bestellung 42"',
    "Assert Absence Fehler   404": '"Fehler   404"',
    "Assert Presence 注文 42": '"注文 42"',
    "Assert Presence Shipped|Order 42": "42 is taken as timeout",
    "Assert Presence Order ${number}": '"Order ${number}"',
    "Assert Presence $ 12.50": '"$ 12.50"',
    "Assert Presence 1 250": '"1 250"',
    "Assert Text ${title} Only 3 left": '"Only 3 left"',
    "Assert Equality ${number} not found": 'Write "not found" if that is the text, or else event_name=found.',
    "'Assert Presence Order 42'": '"Order 42"',
    "Assert Presence Invoice 7: see the invoice": '"Invoice 7"',
    "Assert Presence Order # 42": "YAML drops all from ' #' on",
    "Assert Text ${title} Order # ${number}": "YAML drops all from ' #' on",
    "Enter Text Address Flat 12": "the text ends at a space, and what follows is taken as aoi_x",
    "Enter Text Direct correct horse": "taken as event_name",
    "Assert Equality ${password} correct horse": "taken as event_name",
    "Assert Presence @:battery 12": "taken as timeout",
    "Enter Text Code violet-31": "",
    "Assert Absence violet-31 5": "taken as timeout",
    'Assert Presence "Home | Shop"': "of which one is enough",
    "Validate Screen Done": NEVER_FAILS,
    "Assert Presence Done fail=false": NEVER_FAILS,
    'Assert Visibility "Done" 5 any label no': NEVER_FAILS,
    "Assert Equality ${number} ${number}": "with itself",
    "Assert Equality total total": "Write a variable as ${name}",
    "Assert Url /": "nearly every address",
    "Assert Url https://": "nearly every address",
    "Assert Absence error_banner": "write ${error_banner}",
    "Assert Absence Oops|$error_banner": "write ${error_banner}",
    "Is Element {{error_banner}} invisible": "write ${error_banner}",
    "Assert Absence $done": "write ${done}",
    "Assert Absence “Error”": "Remove these quotes",
    "Assert Absence class=error": "'class' starts no locator",
    "Assert Absence ${misspelt}": "'ccs' starts no locator",
    "Assert Absence Error.*": "no wildcards",
    "Is Element Error|Warning invisible": "Is Element takes one element",
    "Assert Presence ${title} 5": "",
    'Assert Presence "Order" 42': "",
    "Assert Presence 'Order' 42": "",
    'Assert Presence text="Order" 42': "",
    'Assert Presence "Order 42" 42': "",
    "Assert Presence Order timeout=42": "",
    "Assert Presence Order ${long_wait}": "",
    "Assert Presence css=h1 5": "",
    "Assert Presence //h1|//h2 5": "",
    "Assert Presence role=button 5": "",
    "Assert Presence Order|${title} 5": "",
    "Assert Presence Cart|Total 5 all": "",
    "Assert Presence Saved! 5": "",
    "Assert Presence Saved # 5 seconds would do": "",
    "Assert Presence ${title} # 42": "",
    'Assert Presence "Home | Shop" rule=any': "",
    "Assert Presence ${page_title}": "",
    "Assert Text ${title} 3 5": "",
    "Assert Text Total 12": "",
    "Assert Url /orders 5": "",
    "Assert Equality ${number} 42 order_number": "",
    "Validate Screen Done store_as=done": "",
    "Assert Absence Saved": "",
    "Assert Absence text=error_banner": "",
    "Assert Absence Error|Warning": "",
    "Is Element Spinner invisible 5": "",
    "Enter Text Address Flat 0 0 100 50": "",
    "Press Element Next 3": "",
}
IN_CSV = {
    "Assert Presence,Total 1,250": 'Write "Total 1,250" if that is the text, or else timeout=250.',
    "Assert Presence,Total €12,50": '"Total €12,50"',
    "Assert Presence,Total $1,250.00": '"Total $1,250.00"',
    "Assert Presence,May 5, 2026": '"May 5, 2026"',
    "Assert Text,${title},1,250": '"1,250"',
    "Assert Equality,${number},1,250 €": '"1,250 €"',
    "Assert Equality,${number},Hello, Ana": '"Hello, Ana"',
    "Enter Text,Amount,12,50": "the text ends at a comma",
    "Assert Absence,'Payment failed'": "Remove these quotes",
    "Assert Presence,Home | Shop": "of which one is enough",
    'Assert Presence,"Total 1,250"': "",
    'Assert Presence,"Total 1",250': "",
    "Assert Presence,Order,42": "",
    "Assert Presence,Order 42,5": "",
    "Assert Presence,Order 42,30": "",
    "Assert Presence,Total 12.50,120": "",
    "Assert Presence, Order, 42": "",
    "Assert Presence,Order # 42": "",
    "Assert Equality,${number},42,checked": "",
}


def warnings_by_step(folder, file, head, prefix, steps):
    project = Project(folder)
    project.write("elements.yaml", ELEMENTS)
    project.write(file, head + "".join(f"{prefix}{step}\n" for step in steps))
    project.write("tests.csv", "test_case,test_step\nJourney,Steps\n")
    found = project.optics("dry_run", "--json").json["problems"]
    assert {problem["file"] for problem in found} == {file}
    numbered = enumerate(steps, head.count("\n") + 1)
    return {step: [each["message"] for each in found if each["line"] == line] for line, step in numbered}


@pytest.fixture(scope="module")
def warnings(tmp_path_factory):
    folder, header = tmp_path_factory.mktemp("misreadings"), "module_name,module_step,param_1,param_2,param_3\n"
    in_yaml = warnings_by_step(folder / "yaml", "suite.yaml", "Modules:\n  - Steps:\n", "      - ", IN_YAML)
    return in_yaml | warnings_by_step(folder / "csv", "modules.csv", header, "Steps,", IN_CSV)


@pytest.mark.parametrize(("step", "part"), (IN_YAML | IN_CSV).items())
def test_a_step_draws_its_one_warning_or_none(warnings, step, part):
    assert [part in message for message in warnings[step]] == [True] * bool(part), warnings[step]


def test_no_warning_shows_a_text_that_may_be_secret(warnings):
    said = " ".join(message for messages in warnings.values() for message in messages)
    assert [word for word in ("Flat", "correct", "horse", "battery", "violet") if word in said] == []
