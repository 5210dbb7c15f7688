"""The values that steps used and the addresses that they opened. Harmless ones show, and no secret does."""

import json
import re
import zipfile
from types import SimpleNamespace

import pytest
from rig.project import Project
from rig.site import Site

FORM = """<h1>Ana, Ben</h1><label>User <input name=user></label><label>Town <input id=town></label>
<label>Street <input disabled></label><input id=second type=password><input id=third type=password disabled>
<label>Note <textarea></textarea></label>"""
FAIL = "Assert Equality | 1 | 2"
LONG = "long words " * 100
MODULES = {
    "Greet": ["Assert Presence | ${user}", "Enter Text | User | ${user}"],
    "Move": [FAIL, "Enter Text | css=#town | ${place}"],
    "Unlock": [FAIL, "Enter Text | css=#town | ${word}", "Enter Text | css=#unseen | ${word}"],
    "Pass on": ["Assert Equality | ${item} | ${item}"],
}
HARMLESS = {
    "Loop": ["Run Loop | Greet | ${user} | Ana|Ben"],
    "Address": ["Launch App | /?for=${colour}"],
    "Rows": ["Read Data | ${ids} | many.csv | select=id", "Assert Equality | ${ids} | ${ids}"],
    "Long": ["Assert Equality | ${essay} | ${essay}"],
    "Remembered": [
        "Enter Text | css=#town | Lisbon",
        "Enter Text | css=#town | ${city}",
        "Enter Text | css=#second | lizard",
    ],
    "Stopped loop": ["Run Loop | Move | ${place} | Faro|Braga"],
    "Disabled": ["Enter Text | Street | Baker Street"],
}
# No file may hold a test's name, which is its secret or the beginning of that.
SECRET = {
    # The step that types it is never reached.
    "badger": ["Assert Equality | ${a} | ${a}", "Launch App | /?q=${a}", FAIL, "Enter Text | css=#unseen | ${a}"],
    "beaver": ["Evaluate | ${part} | ${b}[0:6]", "Assert Absence | ${part}", FAIL, "Enter Text Direct | ${b}"],
    "cougar": ["Run Loop | Pass on | ${item} | ${c}", FAIL, "Enter Text | css=#unseen | ${c}"],
    "donkey": ["Enter Text | css=#third | donkey"],
    "falcon": ["Enter Text | css=#unseen | falcon"],
    "magpie": ["Enter Text | css=#town | magpie | index=1"],
    "ferret": ["Condition | ${password} == ${guess} | Pass on"],
    "jackal": ["Run Loop | Unlock | ${word} | first-try|jackal-word"],
    "marmot": ["Assert Equality | ${password} | ${near}"],
    "ocelot": ["Evaluate | ${copy} | ${password}", "Assert Equality | ${other} | ${copy}"],
    "parrot": ["Assert Equality | Key ${password} | Key ${sent}"],
    "k3v": ["Assert Equality | ${brief} | ${password}"],
    "osprey": ["Read Data | ${tries} | tries.csv | select=try", "Assert Equality | ${tries} | ${password}"],
    "gerbil": ["Sign In | ${d}"],
    "gibbon": ["Execute Script | 'gib' + 'bon' | store_as=session", "Assert Absence | ${session}"],
    "x9Kq2LmZ": ["Execute Script | 'x9Kq' + '2LmZ7pW4rT1vB8' | store_as=got", "Assert Absence | ${got}"],
    "q7z": ["Read Data | ${row} | users.csv", "Assert Absence | ${row}"],
    # The last test types these into a password field, under other names.
    "iguana": ["Assert Absence | ${early}", "Launch App | /?q=${early}"],
    "impala": ["Assert Absence | ${cut}"],
    "w8j": ["Assert Absence | ${short}", "Launch App | /page/${short}/"],
}
LATE = ["iguana-word", "impala-and-a-long-tail", "w8j"]
ELEMENTS = {
    "colour": "sea-green",
    "city": "Porto",
    "essay": LONG,
    "a": "badger-word",
    "b": "beaver-word",
    "c": "cougar-word",
    "d": "gerbil-word",
    "password": "other-word",
    "guess": "ferret-word",
    "near": "marmot-word",
    "other": "ocelot-word",
    "sent": "parrot-word",
    "brief": "k3v",
    "early": LATE[0],
    "cut": [LONG[:length] + LATE[1] for length in (73, 93, 193, 293)],
    "short": LATE[2],
}
OWN_KEYWORD = """import optics

@optics.keyword
def sign_in(optics, word):
    optics.press_element("css=#unseen")
    optics.enter_text("css=#second", word)
"""


@pytest.fixture(scope="module", params=["1", "2"], ids=["alone", "workers"])
def used(request, tmp_path_factory, slow):
    """The second run. The Town field of the first is gone."""
    site, project = Site(), Project(tmp_path_factory.mktemp("values") / "project")
    site.show(FORM)
    site.show("", "/page/w8j/")
    project.configure(wait=0.2, base_url=site.url, file_log=True, json_log=True, keyword_files=["own.py"])
    project.write("own.py", OWN_KEYWORD)
    project.write("many.csv", "\n".join(["id", *map(str, range(20_000))]))
    project.write("tries.csv", "try\nosprey-one\nosprey-two\n")
    project.write("users.csv", "name,pin\nAna,q7z\n")
    tests = HARMLESS | {f"Case {number}": steps for number, steps in enumerate(SECRET.values())}
    tests["Last"] = [f"Enter Text | css=#second | {secret}" for secret in LATE]
    project.write_tests({name: ["Launch App", *steps] for name, steps in tests.items()}, MODULES, **ELEMENTS)
    project.execute("--include", "Remembered")
    site.show(FORM.replace("<label>Town <input id=town></label>", ""))
    printed = project.execute("--workers", request.param, "--no-heal", exits=1).printed
    site.stop()
    return SimpleNamespace(project=project, printed=printed, url=site.url)


def values_of(step):
    return {value["name"]: value["texts"] for value in step["values"]}


def test_each_turn_of_a_loop_shows_its_value(used, page):
    _, _, *turns = used.project.tests["Loop"]["steps"]
    assert [values_of(step) for step in turns] == [{"user": [name]} for name in ("Ana", "Ana", "Ben", "Ben")]
    assert turns[1]["params"] == ["User", "${user}"]
    page.goto((used.project.output / "report.html").as_uri())
    row = page.locator("#tests > .test", has_text="Run Loop Greet")
    row.locator("> summary").click()
    assert row.locator(".used").all_inner_texts() == [f"opens {used.url}", *["user = Ana"] * 2, *["user = Ben"] * 2]
    with zipfile.ZipFile(used.project.optics("report", "pack").stdout.strip()) as pack:
        for name in ("steps.txt", "junit_output.xml"):
            assert "Enter Text  User  ${user}  [user = Ben]" in pack.read(name).decode()


def test_a_launch_says_which_address_it_opened(used):
    opened = [step["opened"] for step in used.project.tests["Address"]["steps"]]
    assert opened == [used.url, f"{used.url}/?for=sea-green"]


def test_many_rows_and_long_values_stay_small(used):
    [rows] = used.project.tests["Rows"]["steps"][-1]["values"]
    assert rows == {"name": "ids", "texts": ["0", "1", "2", "3", "4"], "count": 20_000}
    assert values_of(used.project.tests["Long"]["steps"][-1]) == {"essay": ["(1,099 characters)"]}
    assert len(json.dumps(used.project.tests["Rows"])) < 5000


def test_a_failed_step_shows_its_text_when_its_field_is_known_to_be_no_password(used):
    _, failed, skipped, password = used.project.tests["Remembered"]["steps"]
    assert (failed["status"], failed["params"]) == ("failed", ["css=#town", "Lisbon"])
    assert (skipped["status"], skipped["values"]) == ("skipped", [])
    assert password["params"] == ["css=#second", "****"]
    _, disabled = used.project.tests["Disabled"]["steps"]
    assert (disabled["status"], disabled["params"]) == ("failed", ["Street", "Baker Street"])


def test_a_loop_that_typed_nothing_shows_its_values_when_its_fields_are_known_to_be_no_passwords(used):
    loop = used.project.tests["Stopped loop"]["steps"][1]
    assert (loop["status"], loop["params"]) == ("failed", ["Move", "${place}", "Faro|Braga"])


def test_no_secret_shows(used):
    files = used.project.files("execution_output", ".optics")
    texts = {name: data.decode("latin-1") for name, data in files.items() if not name.endswith((".png", ".zip"))}
    # A picture's base64 holds any few letters by chance.
    texts = {name: re.sub(r"base64,[^\"]+|sha256-[^']+", "", text) for name, text in texts.items()}
    texts["console"] = used.printed
    assert [(secret, name) for secret in SECRET for name, text in texts.items() if secret in text] == []
    ran = [test["steps"][1]["status"] for test in used.project.results["tests"]]
    assert "skipped" not in ran


def test_a_healed_step_is_suggested_with_its_text_unless_that_is_a_password(project, site):
    page = "<label>Town <input {0}=town></label><label>Code <input type=password {0}=code></label>"
    steps = ["Enter Text | css=#town | Braga", "Enter Text | css=#code | walrus"]
    project.write_tests({"Move": [f"Launch App | {site.show(page.format('id'))}", *steps]})
    project.execute()
    site.show(page.format("name"))
    for _ in ("found", "replayed"):
        printed = project.execute().printed
        assert [heal["steps"][-1]["params"][1] for heal in project.heals] == ["Braga", "****"]
        assert ("Braga" in printed, "walrus" in printed) == (True, False)
