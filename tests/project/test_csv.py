import csv
import io

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from optics.errors import OpticsError
from optics.project.data_tables import open_data
from optics.project.encoding import Decoder

MODULES = "module_name,module_step,param_1,param_2\n"
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
CELL = st.text("ab ,;\t\"'\\\né€|", max_size=6).map(str.strip)
DIALECTS = st.tuples(
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([[], [["Shop suite"], []], [["Shop suite", "", ""]]]),
)


def saved(rows, dialect):
    separator, line_end, encoding, quoting, title = dialect
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows([*title, *rows])
    return out.getvalue().encode(encoding)


def table_in(folder):
    table = open_data(folder.root / "data.csv", "data.csv", Decoder())
    return table.columns, [row.cells for row in table.rows()]


@seeded
@given(st.lists(st.tuples(CELL, CELL.filter(bool)), min_size=1, max_size=4), DIALECTS)
def test_any_saved_form_gives_the_same_steps(folder, rows, dialect):
    table = [["Module Name", "MODULE_STEP", "param_1", "Param 2"], *(["M", "Enter Text", *row] for row in rows)]
    folder.write("modules.csv", saved(table, dialect)).write("config.yaml", "encoding: cp1252")
    assert folder.steps("M") == [("Enter Text", *row) for row in rows]


@seeded
@given(st.lists(st.lists(CELL.filter(bool), min_size=3, max_size=3), min_size=1, max_size=4), DIALECTS)
@example([[";", ";\t;", ";\t\t;"], [";", ";\t;", ";\n\t;"]], (",", "\n", "utf-8", csv.QUOTE_MINIMAL, []))
def test_any_saved_form_gives_the_same_table(folder, rows, dialect):
    folder.write("data.csv", saved([["email", "zip", "tier"], *rows], dialect))
    assert table_in(folder) == (["email", "zip", "tier"], rows)


def test_every_kind_with_its_lines(folder):
    folder.write("a.csv", "sep=;\ntest_case;test_step;objective;notes\nT;M;Sign in;x\n;;\n# A comment\nT;M\n")
    folder.write("b.csv", 'param_2,module_step,module_name,param_1,instruction\n"a\nb",Sleep, M ,,Wait\n,Sleep,M,\\n\n')
    folder.write(
        "c.csv",
        "Element_Name,Element_ID,Element_ID_xpath,,\ngo,Go,//a\ngo,,#go,,,\nElement_Name,Element_ID,Element_ID_xpath",
    )
    folder.write("d.csv", "error_code,match_string,severity\nE1,Oops,high\n")
    project = folder.clean()
    assert [(row.module, row.text, row.source.line) for row in project.cases["T"].objectives] == [
        ("M", "Sign in", 3),
        ("M", "", 6),
    ]
    assert [(step.cells, step.instruction, step.source.line, step.escapes) for step in project.modules["M"].steps] == [
        (("", "a\nb"), "Wait", 2, True),
        (("\\n",), "", 4, True),
    ]
    assert folder.elements() == {"go": ["Go", "//a", "#go"]}
    assert [(screen.code, screen.match, screen.severity) for screen in project.error_screens] == [
        ("E1", "Oops", "high")
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("M,Assert Text,a,b,c", "put that cell in double quotes"),
        ("M,Press Element,//a[contains(@x,'y')],,", "inside brackets"),
        (",Assert Presence,Done", "has no module_name"),
        ("M,,Done", "has no module_step"),
        ('M,Press Element,"Save\nM,Assert Presence,Done', "opens a quote"),
        ('M,Press Element,"Save" all', "opens a quote"),
        ('M,Press Element,"Save\nM,Assert Presence,5"', "swallows the rows"),
        ("M;Assert Presence;Done", "whole row is one cell"),
        ('"M,Assert Presence,Done"', "whole row is one cell"),
        pytest.param("M,Sleep," + "9" * 200_000, "limit of 131,072", id="long cell"),
    ],
)
def test_a_row_that_cannot_be_read_is_an_error(folder, row, cause):
    (error,) = folder.write("modules.csv", f"{MODULES}M,Sleep,1\n{row}\n").errors()
    assert error.startswith("modules.csv:3: ")
    assert cause in error


def test_a_misspelt_parameter_column_is_an_error(folder):
    folder.write("m.csv", "module_name,module_step,param_1,parm_2\nM,Assert Text,a,b\n")
    assert folder.errors() == ["m.csv:1: unknown column 'parm_2'. Did you mean 'param_2'?"]


def test_a_row_whose_name_is_spelt_differently_is_a_warning(folder):
    (warning,) = folder.write("m.csv", f"{MODULES}Log in,Sleep,1\nLog In,Assert Presence,Done\n").warnings()
    assert warning.startswith("m.csv:3: 'Log In' is a different module from 'Log in' on line 2.")


def test_near_misses_are_warnings(folder):
    folder.write("a.csv", "Elemnt_Name,Element_ID\ngo,Go\n").write("b.csv", f"{MODULES}Heading\n")
    folder.write("test_cases.csv", "T,M\n")
    assert folder.warnings() == [
        "a.csv:1: this file is ignored: unknown column 'Elemnt_Name'. Did you mean 'Element_Name'?",
        "b.csv:2: this row has no module_step, so it is ignored.",
        "test_cases.csv:1: this file is ignored: it has no header with the columns test_case and test_step.",
    ]


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("name;price\nA;1,5\nB;2,5\n", (["name", "price"], [["A", "1,5"], ["B", "2,5"]])),
        ("zip\n01234\n\n9\n", (["zip"], [["01234"], ["9"]])),
        ('name\n"Doe, J"\na;b\n', (["name"], [["Doe, J"], ["a;b"]])),
        ("Exported,today\n\na,b,c,,\n1\n1,2,3\n", (["a", "b", "c"], [["1", "", ""], ["1", "2", "3"]])),
        ("```csv\na,b\n1,e\u0301\n```\n", (["a", "b"], [["1", "é"]])),
        ("sep=;\na;b\n", (["a", "b"], [])),
    ],
)
def test_data_tables(folder, text, table):
    assert table_in(folder.write("data.csv", text)) == table


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a,b\n1,2,3\n", "data.csv:2: this row has 3 cells"),
        (b"a,a\n1,2\n", "data.csv:1: two columns are named 'a'"),
        (b"Who,,Where\nname,age,city\nA,1,B\n", "data.csv:1: column 2 has no name"),
        (b"", "data.csv: the file is empty"),
        ("a,b\n".encode("utf-16-le"), "Save it as UTF-8"),
    ],
)
def test_ambiguous_data_is_refused(folder, data, message):
    with pytest.raises(OpticsError) as raised:
        table_in(folder.write("data.csv", data))
    assert message in str(raised.value)
