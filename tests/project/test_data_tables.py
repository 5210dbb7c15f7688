import json
import zipfile
from itertools import islice

import pytest

from benchmarks.workbooks import write_workbook
from optics.errors import OpticsError
from optics.project import json_table
from optics.project.data_tables import open_data, split_sheet
from optics.project.encoding import Decoder
from optics.project.number_marks import DottedNumber

OLD_EXCEL = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
UNCALCULATED = '<calcPr fullCalcOnLoad="1"/>'


def opened(folder, name):
    return open_data(folder.root / split_sheet(name)[0], name, Decoder())


def read(folder, name="a.xlsx"):
    table = opened(folder, name)
    return [table.columns, *(row.cells for row in table.rows())]


def fault(folder, name="a.xlsx"):
    with pytest.raises(OpticsError) as raised:
        read(folder, name)
    return str(raised.value)


def cell(value):
    """A number, a text, or the XML of a cell."""
    if isinstance(value, int):
        return f"<c><v>{value}</v></c>"
    return value if value.startswith("<c") else f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def sheet(*rows, merged=()):
    listed = (f'<row r="{number}">{"".join(map(cell, row))}</row>' for number, row in enumerate(rows, 1) if row)
    merges = (f'<mergeCell ref="{cells}"/>' for cells in merged)
    return ["<sheetData>", *listed, "</sheetData><mergeCells>", *merges, "</mergeCells>"]


def book(folder, *rows, merged=(), name="a.xlsx", **options):
    folder.root.mkdir(exist_ok=True)
    write_workbook(folder.root / name, {"Data": sheet(*rows, merged=merged)}, **options)
    return folder


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('<c s="1"><v>1234</v></c>', "01234"),
        ("<c><v>0.30000000000000004</v></c>", "0.3"),
        ("<c><v>4111111111111111</v></c>", "4111111111111111"),
        ('<c t="b"><v>0</v></c>', "FALSE"),
        ('<c t="s"><v>0</v></c>', "bold, plain"),
        ('<c t="s"><v>1</v></c>', "é\nb _x0041_ 🙂"),
        ('<c s="1"><f>1+1</f><v>2</v></c>', "00002"),
        ("<c><f>1-1</f><v>0</v></c>", "0"),
        ('<c t="str"><f>""</f><v></v></c>', ""),
        ('<c t="d" s="2"><v>2026-03-04T12:30:00Z</v></c>', "04/03/2026 12:30"),
        ('<c t="d"><v>2026-03-04</v></c>', "2026-03-04"),
        ('<c s="1"/>', ""),
        ("@:marked", "@:marked"),
    ],
)
def test_a_cell_reads_as_it_shows(folder, written, shown):
    texts = [
        "<r><rPr><b/></rPr><t>bold</t></r><r><t>, plain</t></r><rPh><t>hint</t></rPh>",
        "<t> e\u0301_x000D_\nb _x005F_x0041_ _xD83D__xDE42_</t>",
    ]
    book(folder, ["id", "it"], [1, written], texts=texts, formats=["00000", "dd/mm/yyyy hh:mm"])
    assert read(folder) == [["id", "it"], ["1", shown]]


@pytest.mark.parametrize(
    ("written", "settings", "cause"),
    [
        ("<c><f>A1</f></c>", "", "formula with no saved result"),
        ("<c><f>A1</f><v/></c>", "", "formula with no saved result"),
        ("<c><f>A1</f><v>0</v></c>", UNCALCULATED, "formula with no saved result"),
        ('<c t="e"><f>A0</f><v>#REF!</v></c>', "", "shows the error #REF!"),
        ('<c s="1"><v>-1</v></c>', "", "shows ####"),
        ('<c s="2"><v>1</v></c>', "", "does not spell out"),
    ],
)
def test_a_cell_with_no_value_is_named(folder, written, settings, cause):
    message = fault(book(folder, ["id", "it"], [], [1, written], settings=settings, formats=[15, 99]))
    assert message.startswith("a.xlsx:3: the cell B3 of the sheet 'Data' ")
    assert cause in message


def test_a_regional_date_is_warned_of_once_and_may_count_from_1904(folder):
    dated = '<c s="1"><v>44623</v></c>'
    book(folder, ["day"], [dated], [dated], formats=[14], settings='<workbookPr date1904="1"/>')
    table = opened(folder, "a.xlsx")
    assert list(table.rows()) == [(2, ["2026-03-04"]), (3, ["2026-03-04"])]
    [warning] = table.warnings
    assert str(warning).startswith("a.xlsx:2: the cell A2 ")


TABLE = [["id", "team"], ["1", "red"], ["2", "red"]]
LAYOUTS = {
    "a title": ([["Staff"], *TABLE], []),
    "a merged title over an old value": ([["Staff", "old"], *TABLE], ["A1:B1"]),
    "a title with an error": ([['<c t="e"><v>#N/A</v></c>'], [], *TABLE], []),
    "empty rows": ([[], TABLE[0], [], TABLE[1], ["", " "], TABLE[2]], []),
    "an empty first column": ([["", "Staff"], [], *(["", *row] for row in TABLE)], []),
    "a cell over two rows": ([*TABLE[:2], ["2", "old"]], ["B2:B3"]),
    "a header over two rows": ([TABLE[0], ["", ""], *TABLE[1:]], ["A1:A2", "B1:B2"]),
    "columns that are two wide": ([[first, "", second] for first, second in TABLE], ["A1:B1", "A2:B2", "A3:B3"]),
    "cells that name their place": (
        [
            ["id", '<c r="AB1" t="str"><v>team</v></c>'],
            *([n, f'<c r="AB{n + 1}" t="str"><v>red</v></c>'] for n in (1, 2)),
        ],
        [],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_any_layout_gives_the_same_table(folder, name):
    rows, merged = LAYOUTS[name]
    assert read(book(folder, *rows, merged=merged)) == TABLE


@pytest.mark.parametrize(
    ("rows", "merged", "cause"),
    [
        ([["id", "team"], [1, "red", "late"]], [], "a.xlsx:1: column 3 has no name"),
        ([["id", "id"], [1, 2]], [], "two columns are named 'id'"),
        ([["id", "who"], ["", "name"], [1, "Ana"]], ["A1:A2"], "the header takes more than one row"),
        ([["id"], [1], [2], [3, "note"]], [], "column 2 has no name"),
        ([], [], "the sheet 'Data' is empty"),
    ],
)
def test_an_unclear_layout_is_refused(folder, rows, merged, cause):
    assert cause in fault(book(folder, *rows, merged=merged))


def test_the_first_visible_sheet_is_read_unless_one_is_named(folder):
    sheets = {name: sheet(["name"], [name]) for name in ("Lists", "Users", "Sheet #2")}
    strict = "http://purl.oclc.org/ooxml/spreadsheetml/main"
    write_workbook(book(folder).root / "a.xlsx", sheets, hidden=["Lists"], namespace=strict)
    assert [read(folder, f"a.xlsx{end}")[1] for end in ("", "#lists", "#Sheet #2")] == [
        ["Users"],
        ["Lists"],
        ["Sheet #2"],
    ]
    assert fault(folder, "a.xlsx#User") == "a.xlsx: the workbook has no sheet 'User'. Did you mean 'Users'?"


def test_a_renamed_file_is_read_as_what_it_holds(folder):
    book(folder, *TABLE, name="a.csv").write("a.xlsx", "id;team\n1;red\n2;red\n")
    assert read(folder, "a.csv") == read(folder, "a.xlsx") == TABLE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (OLD_EXCEL + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
        (OLD_EXCEL, "old .xls format"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"<html><table><tr><td>id", "not a workbook"),
        (bytes(range(256)), "not a workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_open_workbook_is_refused(folder, data, cause):
    assert cause in fault(folder.write("a.xlsx", data))


@pytest.mark.parametrize(
    "pieces",
    [
        sheet(["id"], [1])[:3],
        sheet(["id"], ['<c t="s"><v>7</v></c>']),
        sheet(["id"], ['<c s="7"><v>1</v></c>']),
        sheet(["id"], ['<c r="ZZZZ2"><v>1</v></c>']),
        sheet(["id"], ["<c><v>one</v></c>"]),
    ],
)
def test_a_damaged_sheet_is_refused(folder, pieces):
    write_workbook(book(folder).root / "a.xlsx", {"Data": pieces})
    assert "damaged" in fault(folder)


def test_a_workbook_that_stands_for_too_much_is_refused(folder):
    write_workbook(book(folder).root / "a.xlsx", {"Data": [" " * 10_000_000]})
    assert "unpacks past the limit" in fault(folder)
    book(folder, ["it"], *[['<c t="s"><v>0</v></c>']] * 2100, texts=[f"<t>{'x' * 30_000}</t>"])
    assert "past the limit of 60,000,000 characters" in fault(folder)
    with zipfile.ZipFile(folder.root / "a.xlsx", "w") as archive:
        archive.writestr("_rels/.rels", '<!DOCTYPE a [<!ENTITY b "c">]><Relationships/>')
    assert "damaged" in fault(folder)


def test_the_first_rows_are_read_without_the_rest(folder):
    book(folder, ["id"], *([n] for n in range(5000)), ["<c><v>one</v></c>"])
    folder.write("a.csv", "id,it\n" + "".join(f"{n},\n" for n in range(5000)) + "1,2,3\n")
    for name in ("a.xlsx", "a.csv"):
        assert [row.cells[0] for row in islice(opened(folder, name).rows(), 5000)] == list(map(str, range(5000)))
        assert fault(folder, name)


def test_a_csv_row_knows_its_line_and_a_later_row_casts_doubt_on_a_dot(folder):
    table = opened(folder.write("a.csv", 'Prices,,\n\nnote,price,weight\n"a\nb",1.250,1.250\n,"12,50",2\n'), "a.csv")
    first, second = table.rows()
    assert (first.line, second.line) == (4, 6)
    assert [isinstance(text, DottedNumber) for text in first.cells] == [False, True, False]


JSON_TABLES = {
    '[{"a": 1.50, "b": {"c": null, "d": {"e": true}}}, {"f": ["x"]}]': [
        ["a", "b.c", "b.d.e", "f"],
        ["1.50", "", "true", ""],
        ["", "", "", '["x"]'],
    ],
    ' { "ids" : [ 1234567890123456789012.5e+10 , "\\u00e9 is a letter with an accent" ] } ': [
        ["ids"],
        ["1234567890123456789012.5e+10"],
        ["é is a letter with an accent"],
    ],
    '{"tags": ["a"], "id": 7}': [["tags", "id"], ['["a"]', "7"]],
    "[]": [[]],
}


@pytest.mark.parametrize("text", JSON_TABLES)
def test_json_gives_the_same_table_wherever_a_piece_ends(folder, monkeypatch, text):
    folder.write("a.json", text)
    for piece in range(12, len(text) + 13):
        monkeypatch.setattr(json_table, "_PIECE", piece)
        assert read(folder, "a.json") == JSON_TABLES[text]


@pytest.mark.parametrize("text", ['[1,\n2,\n {"a": }]', "[1,\n]", "[1\n2]", "[1]\n[2]", '{"a": [1]\n', '[\n"a', ""])
def test_broken_json_is_named_by_its_line(folder, monkeypatch, text):
    monkeypatch.setattr(json_table, "_PIECE", 3)
    with pytest.raises(json.JSONDecodeError) as whole:
        json.loads(text)
    message = fault(folder.write("a.json", text), "a.json")
    assert message.startswith(f"a.json:{whole.value.lineno}: this is not valid JSON")
    assert message.endswith(f"at column {whole.value.colno}.")


@pytest.mark.parametrize("item", ['{"a": 1, "a": 2}', '{"a.b": 1, "a": {"b": 2}}'])
def test_json_with_two_values_for_one_cell_is_warned_of(folder, item):
    [warning] = opened(folder.write("a.json", f'[{{"a": 0}},\n{item}]'), "a.json").warnings
    assert str(warning).startswith("a.json:2: an item has two values for 'a")


@pytest.mark.parametrize(
    ("rows", "lines"),
    [([["", "", "$"], ["a", "b", "1"], ["Total", "", "1"]], [2, 4]), ([["a", "", "$"], ["Total", "oil", "1"]], [])],
)
def test_a_row_of_units_or_of_totals_is_warned_of(folder, rows, lines):
    grid = [["name", "trade", "price"], *rows]
    book(folder, *grid).write("a.csv", "\n".join(map(",".join, grid)))
    for name in ("a.xlsx", "a.csv"):
        table = opened(folder, name)
        assert [row.cells for row in table.rows()] == rows
        assert [warning.source.line for warning in table.warnings] == lines


def test_the_first_json_items_are_read_without_the_rest(folder):
    folder.write("a.json", '[{"a": 1}, {"b": 2}, broken')
    table = open_data(folder.root / "a.json", "a.json", Decoder(), most_rows=2)
    assert (table.columns, list(table.rows())) == (["a", "b"], [(1, ["1", ""]), (2, ["", "2"])])
