"""What merges and spreadsheets do to a project's files."""

import csv
import io
import os
import subprocess
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from optics.errors import OpticsError
from optics.project.data_tables import open_data
from optics.project.encoding import Decoder
from optics.project.model import Objective, Step

MODULES = "module_name,module_step,param_1\n"
TESTS = "test_case,test_step\nT,M\n"


def merged(tmp_path, text, *options):
    """What git leaves when two sides fill in the text's gap differently."""
    sides = [tmp_path / name for name in ("ours", "base", "theirs")]
    for side in sides:
        side.write_text(text.format(side.name))
    return subprocess.run(["git", "merge-file", "-p", *options, *sides], capture_output=True, check=False).stdout


@pytest.mark.parametrize("options", [[], ["--diff3"], ["--marker-size=9"]])
@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.csv", MODULES + "M,Press Element,{}\n", 2),
        ("a.csv", "test_case,test_step,{}\nT,M\n", 1),
        ("a.csv", MODULES + 'M,Enter Text Direct,"a\n{}\nb"\n', 3),
        ("a.yaml", "Elements:\n  a: {}\n", 2),
        ("config.yaml", "driver_sources: [playwright]\nlog_path: {}\n", 2),
        (".env", "A=1\nB={}\n", 2),
    ],
)
def test_a_conflict_is_an_error_at_its_first_marker(folder, tmp_path, name, text, line, options):
    folder.write(name, merged(tmp_path, text, *options).replace(b"\n", b"\r\n"))
    [error] = folder.errors()
    assert error.startswith(f"{name}:{line}: this is a merge conflict marker.")


@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", ">>>>>>> 1a2b3c (Rename, again)", '"<<<<<<< HEAD","",""'])
def test_a_marker_that_was_left_behind_is_an_error(folder, marker):
    [error] = folder.write("a.csv", f"{MODULES}M,Sleep,1\n{marker}\n").errors()
    assert error.startswith("a.csv:3: this is a merge conflict marker.")


def test_text_that_only_resembles_a_marker_is_no_conflict(folder):
    rows = '=======\n<<<<<<< Log in >>>>>>>\nM,Assert Presence,<<<<<<< HEAD\nM,Enter Text Direct,"a\n<<<<<<< HEAD\nb"\n'
    folder.write("a.csv", MODULES + rows).write("other.yaml", "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n")
    assert folder.write("b.yaml", "Elements:\n  diff: |\n    <<<<<<< a\n    =======\n    >>>>>>> b\n").errors() == []


def test_a_conflict_in_data_is_named_and_one_in_env_hides_no_other_value(folder, tmp_path):
    folder.write("data.csv", merged(tmp_path, "email\n{}\n")).write(".env", merged(tmp_path, "A={}\nLAST=z\n")).load()
    assert os.environ["LAST"] == "z"
    with pytest.raises(OpticsError, match=r"data\.csv:2: this is a merge conflict marker"):
        open_data(folder.root / "data.csv", "data.csv", Decoder())


@pytest.mark.parametrize(
    ("text", "is_warning"),
    [
        ("Element_Name,Element_ID,Notes\npassword,hidden,horse,tail\n", True),
        ("module_name,module_step,param_1,Notes\nM,Enter Text Direct,hidden,horse,tail\n", True),
        ("Notes,Element_Name,Element_ID\n,password,hidden,horse\n", False),
        ("module_name,module_step,param_1,instruction\nM,Enter Text Direct,hidden,horse,tail\n", False),
        ("error_code,match_string,severity\nE1,hidden,horse,tail\n", False),
    ],
)
def test_surplus_cells_are_a_warning_only_after_an_unread_column_and_are_never_shown(folder, text, is_warning):
    [problem] = folder.write("a.csv", text).load().problems
    assert (problem.source.line, problem.warning) == (2, is_warning)
    assert not any(cell in problem.message for cell in ("hidden", "horse", "tail"))


def test_a_cut_locator_is_an_error_also_before_an_unread_column(folder):
    [error] = folder.write("a.csv", "Element_Name,Element_ID,Notes\ngo,//a[contains(@x,'y')],a note\n").errors()
    assert "inside brackets" in error


def zipped(part, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(part, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("shop.xlsx", zipped("xl/sharedStrings.xml", "<si><t>Test Case</t></si><si><t>Test Step</t></si>")),
        ("shop.csv", zipped("xl/worksheets/sheet2.xml", "<t>module_name</t><t>module_step</t>")),
        ("shop.ods", zipped("content.xml", "<text:p>Element_Name</text:p><text:p>Element_ID</text:p>")),
        ("shop.XLS", b"\xd0\xcf\x11\xe0" + "test_case\ttest_step".encode("utf-16-le")),
        ("modules.csv", b"PK\x03\x04 cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_suite_in_a_workbook_is_named(folder, name, data):
    [warning] = folder.write("a.csv", TESTS).write(name, data).warnings()
    assert warning.startswith(f"{name}: this file is ignored: it is a workbook")


def test_other_workbooks_are_named_only_when_there_is_no_test_or_they_are_read(folder):
    prices = zipped("xl/sharedStrings.xml", "<t>price</t>")
    assert len(folder.write("prices.csv", prices).write("suite.xlsx", prices).warnings()) == 2
    assert folder.write("suite - Tests.csv", TESTS).warnings() == []
    with pytest.raises(OpticsError, match=r"prices\.csv: this is a workbook"):
        open_data(folder.root / "prices.csv", "prices.csv", Decoder())


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck), max_examples=60)
@given(st.lists(st.sampled_from([*"=+-@＝'\",a1", "${EMPTY}"]), min_size=1, max_size=4).map("".join))
def test_no_written_cell_starts_a_formula_and_each_reads_back(folder, text):
    folder.write("a.csv", TESTS).write("b.csv", f"{MODULES}M,Press Element,Go\n")
    edits = folder.write("c.csv", "Element_Name,Element_ID\ngo,Go\n").edits()
    edits.add_value("go", text)
    edits.replace_cell(edits.project.modules["M"].steps[0], 0, text)
    edits.add_module(text, [Step("Enter Text", ("Phone", text), instruction=text)])
    edits.set_test(text, [Objective(text, text)])
    for file in edits.commit():
        cells = [cell for row in csv.reader(io.StringIO(folder.read(file).decode())) for cell in row]
        assert not any(cell.startswith(tuple("=+-@＝")) for cell in cells)
    assert folder.elements()["go"] == [text, "Go"]
    assert folder.steps("M") + folder.steps(text) == [("Press Element", text), ("Enter Text", "Phone", text)]
    assert [(row.module, row.text) for row in folder.clean().cases[text].objectives] == [(text, text)]
