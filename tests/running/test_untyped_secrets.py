"""Secrets in steps that never typed them, and what a page repeats of one while it is typed."""

import io

import pytest
from PIL import Image
from rig.project import Project
from rig.site import Site

FORM = """<label>User <input name=user></label><label>Password <input id=second type=password></label>
<button onclick="second.focus()">Next</button>"""
ECHOING = """<body style="margin:0; background:white"><input id=field type=password><p>Marmalade for sale</p>
<div id=echo style="position:absolute; top:100px"></div><script>field.oninput = () => {
  echo.insertAdjacentHTML('beforeend', `<div style="width:300px; height:20px">${field.value}</div>`);
  console.error(`so far ${field.value}`);
  fetch(`/strength?status=500&q=${field.value}`);
}</script>"""
FAIL = "Assert Equality | 1 | 2"
MODULES = {
    "Type and fail": ["Enter Text | css=#second | ${word}", FAIL],
    "Fail and type": [FAIL, "Execute Module | Type"],
    "Type": ["Evaluate | ${copy} | ${word}", "Enter Text | css=#second | ${copy}"],
    "Name and fail": ["Enter Text | User | ${word}", FAIL],
    "Compare": ["Assert Equality | ${word} | ${word}"],
}
# Each test's secret is its name.
HIDDEN = {
    "badger": [FAIL, "Launch App | http://ana:badger@127.0.0.1:9/ # Sign in with badger"],
    "beaver": [FAIL, "Launch App | ${private_site} # The word is beaver"],
    "cougar": ["Run Loop | Type and fail | ${word} | first-word|cougar"],
    "donkey": ['Run Loop | Fail and type | ${word} | ["donkey"]'],
    "falcon": [FAIL, "Run Loop | Type | ${word} | falcon|other-word"],
    "ferret": ["Run Loop | Type | ${word} | q7|ferret"],
    "gerbil": ["Read Data | ${who} | users.csv | password == 'gerbil';select=name"],
    "gibbon": ["Read Data | ${who} | users.csv | password == gibbon"],
    "iguana": ["Enter Text | css=#second | head-word | iguana"],
    "impala": ["Press Element | Next", "Enter Text Direct | head-word | impala"],
    "jackal": ["Execute Script | location.hash = 'access_token=jac' + 'kal'", "Assert Url | /home | 0"],
    "lizard": ["Read Data | ${it} | ENV:DB_PASS", "Assert Equality | ${it} | x"],
    "magpie": ["Read Data | ${it} | ENV:AWS_ACCESS_KEY", "Assert Equality | ${it} | x"],
    "marmot": ["Read Data | ${it} | ENV:DATABASE_URL", "Assert Equality | ${it} | x"],
    "ocelot": ["Read Data | ${it} | ENV:ACCOUNT", "Assert Equality | ${it} | x"],
    "osprey": [FAIL, "Enter Text | Password | osprey", "Assert Absence | osprey"],
    "parrot": ["Evaluate | ${said} | 'parrot'", FAIL, "Enter Text | Password | ${said}"],
    "4821": ["Enter Text | User | ana<tab>4821"],
}
SHOWN = {
    "ana|ben": ["Run Loop | Name and fail | ${word} | ana|ben"],
    "red|green": [FAIL, "Run Loop | Compare | ${word} | red|green"],
    "created_at": ["Read Data | ${it} | ENV:SORT_KEY", "Assert Equality | ${it} | x"],
    "name == 'Ana'": ["Read Data | ${it} | users.csv | name == 'Ana';select=name"],
}
ENVIRONMENT = {
    "DB_PASS": "lizard",
    "AWS_ACCESS_KEY": "magpie",
    "DATABASE_URL": "postgres://shop:marmot@db/shop",
    "ACCOUNT": '{"user": "ana", "password": "ocelot"}',
    "SORT_KEY": "created_at",
}


def words_in(project, printed):
    return "".join(
        [printed, *(data.decode("latin-1") for data in project.files("execution_output", ".optics").values())]
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory, slow):
    project, site = Project(tmp_path_factory.mktemp("untyped") / "project"), Site()
    project.configure(file_log=True, json_log=True, log_level="DEBUG", screenshots="off")
    project.env |= ENVIRONMENT
    project.write("users.csv", "name,password\nAna,nothing-like-it\n")
    cases = enumerate([*HIDDEN.values(), *SHOWN.values()])
    tests = {f"Case {number}": [f"Launch App | {site.show(FORM)}", *steps] for number, steps in cases}
    project.write_tests(tests, MODULES, private_site="http://ana:beaver@127.0.0.1:9/")
    printed = project.optics("dry_run", exits=2).printed + project.execute(exits=1).printed
    site.stop()
    return project, words_in(project, printed)


@pytest.mark.parametrize("secret", HIDDEN)
def test_a_secret_shows_nowhere(run, secret):
    _, everything = run
    # Digits also stand in times and ports.
    assert (f">{secret}" if secret.isdigit() else secret) not in everything


@pytest.mark.parametrize("text", SHOWN)
def test_what_is_harmless_is_shown(run, text):
    project, _ = run
    assert text in (project.output / "results.json").read_text()


def test_what_a_page_repeats_of_each_key_is_masked(project, site):
    project.configure(file_log=True, json_log=True)
    steps = ["Press Element | css=#field", "Enter Text Using Keyboard | marmalade-9", "Assert Presence | Gone | 0.3"]
    project.write_tests({"Typing": [f"Launch App | {site.show(ECHOING)}", *steps]})
    everything = words_in(project, project.execute(exits=1).printed)

    error = project.tests["Typing"]["error"]
    assert set(error["console_errors"]) >= {"so far ****"}
    assert [lead for lead in ("so far m", "q=m", '20px">m') if lead in everything] == []
    assert "Marmalade for sale" in everything
    picture = Image.open(io.BytesIO((project.output / project.tests["Typing"]["screenshot"]).read_bytes()))
    assert len(picture.convert("RGB").crop((0, 100, 300, 120)).getcolors(100_000)) == 1
