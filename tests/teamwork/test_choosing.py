"""Tags, --last-failed and --repeat."""

import pytest
from junitparser import JUnitXml

from optics.keywords.registry import built_in_keywords
from optics.project.edits import Edits
from optics.project.load import load_project
from optics.project.model import Objective

CSV = """test_case,test_step,Tags
Browse,Check,Smoke
Pay,Check,"smoke, slow"
Pay,Check,@billing @EU
Refund,Check,
Refund,,destructive
"""
YAML = """Test Cases:
  - Browse: {modules: [Check], tags: Smoke}
  - Pay:
      tags: [smoke, slow, billing|EU]
      modules:
        - Check
        - Check
  - Refund: {modules: Check, tags: [destructive]}
"""


@pytest.fixture(params=["tests.csv", "tests.yaml"])
def tagged(project, request):
    project.write("modules.csv", "module_name,module_step,param_1\nCheck,Assert Presence,Shop\nOther,Sleep,0\n")
    project.write(request.param, CSV if request.param.endswith("csv") else YAML)
    return project


def chosen(project, *flags):
    return project.optics("dry_run", "--json", *flags).json["tests"]


def loaded(project):
    return load_project(project.folder, built_in_keywords())


def test_tags_are_read_from_any_row_and_survive_an_edit(tagged):
    tags = {"Browse": ["Smoke"], "Pay": ["smoke", "slow", "billing", "EU"], "Refund": ["destructive"]}
    assert {test.name: test.tags for test in loaded(tagged).tests} == tags
    edits = Edits(loaded(tagged), built_in_keywords())
    for name in tags:
        edits.set_test(name, [Objective("Other")])
    edits.commit()
    after = loaded(tagged)
    assert after.problems == []
    assert {test.name: test.tags for test in after.tests} == tags
    assert {objective.module for test in after.tests for objective in test.objectives} == {"Other"}


def test_tags_choose_in_any_case_and_exclusions_add_up(project):
    project.write("modules.csv", "module_name,module_step,param_1\nCheck,Assert Presence,Shop\n")
    project.write("tests.csv", CSV)
    project.configure(environments={"production": {"exclude_tags": ["destructive"]}})
    assert chosen(project, "--tag", "SMOKE", "--tag", "destructive", "--exclude-tag", "eu") == ["Browse", "Refund"]
    assert chosen(project, "--env", "production", "--exclude-tag", "slow") == ["Browse"]
    assert "Did you mean 'destructive'?" in project.execute("--exclude-tag", "destructiv", exits=2).stderr
    assert "The tags are" in project.optics("dry_run", "--tag", "", exits=2).stdout
    project.write("more.csv", "test_case,test_step,tags\nWipe,Check,destructve\n")
    assert "more.csv:2: 'Wipe' has the tag 'destructve'" in project.optics("dry_run", "--env", "production").stdout
    assert "by the tags" in project.execute("--tag", "slow", "--exclude-tag", "billing", exits=3).stdout


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("{modules: [Check], tag: smoke}", "a test has no 'tag'. Did you mean 'tags'?"),
        ("{steps: [Check], tags: smoke}", "has no `modules:`"),
        ("{modules: [Check], data: [a.csv, b.csv]}", "this data is not as in"),
        ("\n      modules: [Check]\n      tags: #smoke", "quotes"),
    ],
)
def test_a_mistake_in_a_yaml_test_is_named(project, test, message):
    project.write("tests.yaml", f"Test Cases:\n  - Pay: {test}\nModules:\n  - Check: [Sleep 0]\n")
    [error] = loaded(project).errors
    assert message in error.message
    assert error.source.file == "tests.yaml"


def test_a_column_of_notes_named_data_and_a_test_of_only_tags_are_ignored_with_a_warning(project):
    project.write("tests.csv", "test_case,test_step,data,tags\nPay,Check,use the gold card,\nPya,,,slow\n")
    found = loaded(project)
    assert [(test.name, test.data) for test in found.tests] == [("Pay", None)]
    assert [(problem.source.line, problem.warning) for problem in found.problems] == [(2, True), (3, True)]


def test_repeat_finds_a_flaky_test_and_last_failed_keeps_it_until_it_passes(project, site):
    page = site.show("<script>localStorage.n = +(localStorage.n ?? 0) + 1; document.write(localStorage.n)</script>")
    modules = {"First": [f"Launch App | {page}", "Assert Absence | 1 | 0.2"], "Same": ["Assert Equality | a | a"]}
    project.write_suite({}, modules)
    project.write("test_cases.csv", "test_case,test_step,tags\nFlaky,First,ui|<b>\nSteady,Same,\n")
    assert "Flaky failed 1 of 3 times" in project.execute("--repeat", 3, exits=1).stdout
    [suite] = JUnitXml.fromfile(str(project.output / "junit_output.xml"))
    assert [case.name for case in suite][:3] == ["Flaky #1", "Steady #1", "Flaky #2"]
    assert b'<property name="tag" value="&lt;b&gt;"' in (project.output / "junit_output.xml").read_bytes()

    project.execute("--include", "Steady")
    site.show("Mended")
    for number, exits in ((1, 0), (2, 3)):
        project.execute("--last-failed", "--shard", f"{number}/2", "--output", f"shards/{number}", exits=exits)
    project.optics("report", "merge", "shards")
    assert list(project.tests) == ["Flaky"]
    assert "nothing was run" in project.execute("--last-failed", exits=3).stdout
