import pytest

CHECK = "Assert Presence | Done"
API = """
api:
  collections:
    shop:
      base_url: ${site}
      apis:
        order: {endpoint: /order, expected_result: {expected_status: 200, extract: {order_id: $.id}}}
        ping: {endpoint: /ping}
        track: {endpoint: "/track/${parcel}"}
"""
ELEMENTS = {
    "site": "http://127.0.0.1:1",
    "email": "label=Email",
    "row": "//tr[td='${titel}']",
    "shelf": "//tr[td='${place}']",
    "itself": "a${itself}",
    "slow": "long",
    "logo_or_text": ["gone.png", "Shop"],
}
MISTAKES = {
    "Pres Element | Go": "unknown keyword 'Pres Element'. Did you mean 'Press Element'?",
    "Enter Text | ${email}": "needs its parameter 'text'",
    "Sleep | 1 | 2": "takes at most 1 parameter",
    "Sleep | abc": "'abc' is not a number",
    "Sleep | ${slow}": "'long' is not a number",
    "Is Element | Go | visable": "Did you mean 'visible'?",
    "Assert Presence | Go | timout=3": "no parameter 'timout'",
    "Press Element | ${emial}": "unknown variable '${emial}'. Did you mean 'email'?",
    "Press Element | ${row}": "unknown variable '${titel}'",
    "Press Element | ${itself}": "refers to itself",
    "Press Element | role=button[": "cannot read the locator",
    "Press Element | logos.png": "Did you mean 'logo.png'?",
    "Upload File | Photo | data/users.txt": "Did you mean 'data/users.csv'?",
    "Launch App | app/index.html": "there is no file 'app/index.html'",
    "Get Text | Total | store_as=${a}${b}": "store_as: this is not the name",
    "Execute Module | Helpr": "unknown module 'Helpr'. Did you mean 'Helper'?",
    "Run Loop | Helper | many": "'many' is not a whole number",
    "Run Loop | Helper | ${a} | 1|2 | ${b}": "has no partner",
    "Run Loop | Helper | ${a} | []": "nothing to loop over",
    "Run Loop | Helper | ${a} | [x, y]": "not a JSON list",
    "Condition | Helpr | Helper": "Did you mean 'Helper'?",
    "Condition | Helper": "takes pairs",
    "Condition | ${slow} == | Helper": "not an expression",
    "Condition | Helper | Helper | Nowhere": "unknown module 'Nowhere'",
    "Evaluate | ${a} | ${a} +": "not an expression",
    "Date Evaluate | ${a} | today | soon": "not a change of date",
    "Read Data | ${a} | data/user.csv": "Did you mean 'data/users.csv'?",
    "Read Data | ${a} | data/users.csv | tier = 'gold'": "Write ==",
    "Invoke API | shop.ordr": "Did you mean 'shop.order'?",
    "Invoke API | shop.track": "unknown variable '${parcel}'",
}
WARNINGS = {
    "Press Element | ${logo_or_text}": "no image template 'gone.png'",
    "Read Data | ${a} | ENV:NOT_SET_ANYWHERE": "NOT_SET_ANYWHERE is not set",
    "Date Evaluate | ${a} | 03/04/2026 | today": "month first",
}


def furnish(project):
    project.write("api.yaml", API)
    project.write("data/users.csv", "email\nana\n")
    project.write("pictures/logo.png", "")


def problems(project, *arguments, exits):
    return project.optics("dry_run", "--json", *arguments, exits=exits).json["problems"]


def messages(project, *arguments, exits):
    return [f"{each['severity']} {each['message']}" for each in problems(project, *arguments, exits=exits)]


@pytest.fixture(scope="module")
def by_step(shared_project):
    """The steps stand in a module that no test uses."""
    furnish(shared_project)
    steps = [*MISTAKES, *WARNINGS]
    shared_project.write_suite({"Journey": ["Helper"]}, {"Unused": steps, "Helper": [CHECK]}, **ELEMENTS)
    found = problems(shared_project, exits=2)
    assert {problem["file"] for problem in found} == {"modules.csv"}
    return {step: [each for each in found if each["line"] == line] for line, step in enumerate(steps, 2)}


@pytest.mark.parametrize("step", MISTAKES | WARNINGS)
def test_each_mistake_is_found_once_on_its_line(by_step, step):
    [problem] = by_step[step]
    assert (MISTAKES | WARNINGS)[step] in problem["message"]
    assert problem["severity"] == ("error" if step in MISTAKES else "warning")


def test_variables_that_earlier_steps_set_are_known(project):
    furnish(project)
    setters = [
        "Get Text | Total | store_as=total",
        "Evaluate | ${sum} | ${total} + ${given} + ${once} + ${each}",
        "Date Evaluate | ${day} | today | +${sum} days",
        "Read Data | ${emails} | data\\users.csv | select=email",
        "Run Loop | Inner | ${place} | ${emails}",
        "Invoke API | shop.order",
        "Sleep | ${inner}",
        "Assert Equality | ${order_id} | ${day}$${literal}${EMPTY}",
    ]
    hooks = {
        "Teardown": ["Sleep | ${sum}"],
        "Setup": ["Evaluate | ${each} | ${once}"],
        "Suite Setup": ["Evaluate | ${once} | 1"],
    }
    project.write_tests({"Journey": setters, **hooks}, {"Inner": ["Get Text | ${shelf} | store_as=inner"]}, **ELEMENTS)
    assert project.optics("dry_run", "--var", "given=1").stdout.splitlines() == [
        "Hooks: Teardown (teardown), Setup (setup), Suite Setup (suite setup)",
        "Checked 1 test: no mistakes.",
    ]
    assert "modules.csv:3: unknown variable '${given}'" in project.optics("dry-run", exits=2).stdout


def test_a_variable_must_be_set_before_it_is_used(project):
    use, store = "Execute Module | Use", "Get Text | Total | store_as=total"
    project.write_tests({"Early": [use, store], "Late": [use]}, {"Use": ["Assert Text | Total | ${total}"]})
    early, late = problems(project, exits=2)
    assert (early["severity"], early["line"], late["severity"], late["line"]) == ("error", 5, "warning", 5)
    assert "'Early' uses '${total}' before any step has set it. Run the step at modules.csv:3" in early["message"]
    assert "only another test sets" in late["message"]
    assert [each["severity"] for each in problems(project, "--exclude", "EAR*", exits=2)] == ["error"]


def test_a_test_that_checks_nothing_draws_a_warning(project):
    furnish(project)
    idle = {
        "Presses": ["Press Element | Go"],
        "Asks": ["Validate Screen | Done | store_as=a", f"{CHECK} | fail=false | store_as=b"],
        "Tries": ["Condition | Checks | Presses"],
        "Pings": ["Invoke API | shop.ping"],
    }
    busy = {"Checks": [CHECK], "Nests": ["Run Loop | Checks | 2"], "Calls": ["Invoke API | shop.order"]}
    project.write_tests({**idle, **busy, "Teardown": ["Sleep | 0"]}, site="http://127.0.0.1:1")
    assert [message.split("'")[1] for message in messages(project, exits=0)] == list(idle)


def test_a_cycle_is_reported_with_its_path(project):
    modules = {"A": ["Run Loop | B | 2"], "B": ["Condition | C | A"], "C": [CHECK]}
    project.write_suite({"Journey": ["A", "Nowhere"]}, modules)
    printed = project.optics("dry_run", exits=2).stdout
    assert "modules.csv:3: modules run each other in a cycle: 'A' -> 'B' -> 'A'." in printed
    assert "test_cases.csv:3: unknown module 'Nowhere'." in printed
    assert "Checked 1 test: 2 mistakes." in printed


def test_a_module_is_checked_once_however_often_it_runs(project):
    """Followed call by call, this would take 2**3000 steps."""
    modules = {f"M{n}": [f"Execute Module | M{n + 1}"] * 2 for n in range(3000)} | {"M3000": ["Sleep | ${late}", CHECK]}
    project.write_suite({"Journey": ["M0", "Set"]}, {**modules, "Set": ["Evaluate | ${late} | 1"]})
    deep, unset = messages(project, exits=2)
    assert "deeper than the limit of 50" in deep
    assert "before any step has set it" in unset


def test_settings_engines_and_apis_are_checked_too(project):
    project.write_tests({"Journey": [CHECK]})
    project.write(
        "config.yaml", "driver_sources: [playwrite]\nllm_models: [gemni]\nisolation: always\nauto_hael: true\n"
    )
    broken = "{expected_result: {json_schema: {type: nmber}, jsonpath_assertions: [{path: '$.a[', condition: '> 1'}]}}"
    project.write(
        "api.yaml", f"api:\n  collections:\n    c: {{base_url: 'http://127.0.0.1:1', apis: {{a: {broken}}}}}\n"
    )
    found = problems(project, exits=2)
    assert [(each["file"], each["line"], each["severity"]) for each in found] == [
        *[("api.yaml", 3, "error")] * 3,
        *[("config.yaml", line, kind) for line, kind in enumerate(["error", "warning", "error", "warning"], 1)],
    ]
    assert (found[3]["code"], found[3]["message"]) == (
        "E0601",
        "unknown driver 'playwrite'. Did you mean 'playwright'?",
    )


def test_no_message_shows_a_secret_or_a_text_to_type(project):
    steps = [
        "Enter Text Password correct horse",
        "Enter Txt Password battery",
        "Enter Text Password @:sta${ple}x",
        "Sleep ${api_token}",
        "Sleep @:marked-value",
        "Sleep ${given}",
        "Evaluate ${password} unquoted",
    ]
    listed = "".join(f"\n      - {step}" for step in steps)
    project.write("suite.yaml", f"Test Cases: [T: [M]]\nElements: {{api_token: tok-value}}\nModules:\n  - M:{listed}\n")
    found = messages(project, "--var", "given=@:given-value", exits=2)
    assert len(found) == len(steps)
    words = ("correct", "horse", "battery", "ple", "-value", "unquoted")
    assert [word for word in words if word in " ".join(found)] == []


def test_no_selected_test_has_its_own_exit_code(project):
    project.write_tests({"Journey": [CHECK]})
    assert "Journey" not in project.optics("dry_run", "--json", "--include", "other*", exits=3).json["tests"]


def test_it_loads_no_browser_or_data_library_and_writes_nothing(project):
    furnish(project)
    steps = ["Read Data | ${a} | data/users.csv | email == 'ana'", "Invoke API | shop.order"]
    project.write_tests({"Journey": steps}, site="http://127.0.0.1:1")
    project.env["PYTHONPROFILEIMPORTTIME"] = "1"
    before = set(project.folder.rglob("*"))
    imported = {line.rpartition("|")[2].strip() for line in project.optics("dry_run").stderr.splitlines()}
    assert "optics.lint.suite" in imported
    assert not imported & {"playwright", "pandas", "httpx", "openai", "google.genai"}
    assert set(project.folder.rglob("*")) == before


def test_execute_fails_only_the_test_with_the_mistake(project, site):
    launch = f"Launch App | {site.show('<button>Go</button>')}"
    project.write_tests({"Wrong": [launch, "Press Element | Go", "Sleep | ${never}"], "Right": [launch]})
    project.execute(exits=1)
    assert [test["status"] for test in project.results["tests"]] == ["failed", "passed"]
    assert site.events == []
