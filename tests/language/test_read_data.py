import json

import pytest

from benchmarks.workbooks import write_workbook
from optics.variables import literal

USERS = [
    ["email", "zip", "tier", "age", "Full Name", "password", "note"],
    ["ana@shop.test", "01234", "gold", "9", "Ana Muñoz", "hunter-two", "@:marked-note"],
    ["ben@shop.test", "1234", "basic", "30", "Ben O'Hara", "swordfish", "NA"],
    ["cy@shop.test", "00007", "gold", "", "Cy; Young", "open-sesame", "${zip}"],
]
FILES = {
    "users.csv": "\n".join(",".join(row) for row in USERS),
    "data/excel.csv": ("Customers\t\r\n\t\r\n" + "\r\n".join("\t".join(row) for row in USERS)).encode("utf-16"),
    "data/german.csv": "sep=;\r\n EMAIL ;Full Name;\r\n;;\r\n ana@shop.test ;Ana Muñoz;\r\n".encode("cp1252"),
    "users.json": '{"users": [{"id": 1, "price": 1.50, "vip": true, "address": {"zip": "01234"}}, {"id": 2}]}',
    "words.json": '["a", "b"]',
    "broken.json": '[\n{"id": 1,}]',
    "wide.csv": "a,b\n1,2\n1,2,3\n",
    "totals.csv": "id;total\n1;1.2345E+03\n2;7\n3;12,50\n",
    "marked.csv": "code\n@:abc\n",
    "bare.csv": "a,b\n",
    "book.ods": "",
}
SHOPS = [
    '<sheetData><row><c t="str"><v>zip</v></c><c t="str"><v>opened</v></c></row>',
    '<row><c s="1"><v>1234</v></c><c s="2"><v>46085</v></c></row></sheetData>',
]
ENVIRONMENT = {"PLAIN": "a,b", "ROWS": json.dumps([{"id": 7}]), "TABLE": "id,zip\n1,007", "SHOP_TOKEN": "token-value"}
READS = {
    "users.csv | tier == 'gold';select=zip": ["01234", "00007"],
    "users.csv | zip == '1234';select=email": ["ben@shop.test"],
    "users.csv | age > 10;select=email": ["ben@shop.test"],
    "users.csv | (tier == 'gold') & (age < 10);select=zip": ["01234"],
    "users.csv | select=email, zip;tier in ['basic']": ["ben@shop.test,1234"],
    "users.csv | `Full Name` == '${name}';select=note": ["NA"],
    "users.csv | full_name == 'Cy; Young';select=NOTE": ["${zip}"],
    "users.csv | ${query}": ["1234"],
    "data\\excel.csv | tier == 'gold';select=full name": ["Ana Muñoz", "Cy; Young"],
    "data/german.csv | email == 'ana@shop.test';select=Full Name": ["Ana Muñoz"],
    "users.json | vip == true;select=price,address.zip": ["1.50,01234"],
    "users.json | select=id": ["1", "2"],
    "book.xlsx | zip == '01234';select=zip,opened": ["01234,04/03/2026"],
    "book.xlsx#shops | select=zip": ["01234"],
    "words.json": ["a", "b"],
    "totals.csv | id < 3;total > 1000;select=id": ["1"],
    "marked.csv | code == 'abc'": ["abc"],
    "ENV:PLAIN": ["a,b"],
    "ENV:ROWS | select=id": ["7"],
    "ENV:TABLE | id == 1;select=zip": ["007"],
}
FAILURES = {
    "users.csv | tier == 'silver'": "none of 3 rows matches",
    "users.csv | tier == '${breakout}'": "none of 3 rows matches",
    "users.csv | select=emial": "Did you mean 'email'?",
    "users.csv | tier == gold": "no column 'gold'",
    "users.csv | tier = 'gold'": "Write ==",
    "users.csv | password > 3": "'****' is not a number",
    "users.csv | tier.__class__ == 1": "not an expression",
    "users.csv | 1 == 1": "names no column",
    "user.csv": "Did you mean 'users.csv'?",
    "totals.csv | total > 10": "in data row 3 of 'totals.csv', '12,50' is not a number as it stands",
    "bare.csv": "has no rows",
    "wide.csv": "wide.csv:3",
    "broken.json": "broken.json:2",
    "book.ods": "Save it as .csv, .json or .xlsx",
    "book.xlsx#Shop": "Did you mean 'Shops'?",
    "book.xlsx#Notes": "the sheet 'Notes' is empty",
    "ENV:NOT_SET_ANYWHERE": "is not set",
}


SECRETS = {
    "users.csv | age == 30;select=password": b"swordfish",
    "users.csv | zip == '00007'": b"open-sesame",
    "users.csv | tier == 'gold';select=note": b"marked-note",
    "ENV:SHOP_TOKEN | ": b"token-value",
}


def steps(cells, values):
    """Run Loop fails unless both lists are equally long."""
    loop = ["Run Loop", "Compare", "${row}", "${rows}", "${wanted}", literal(json.dumps(values))]
    return [f"Read Data | ${{rows}} | {cells}", loop]


@pytest.fixture(scope="module")
def run(shared_project):
    for name, content in FILES.items():
        shared_project.write(name, content)
    write_workbook(
        shared_project.folder / "book.xlsx",
        {"Shops": SHOPS, "Notes": ["<sheetData/>"]},
        formats=["00000", "dd/mm/yyyy"],
    )
    shared_project.env |= ENVIRONMENT
    cases = READS | {cells: ["other"] for cells in FAILURES}
    tests = [steps(cells, values) for cells, values in cases.items()]
    tests += [[f"Read Data | ${{it}} | {cells}", "Assert Equality | ${it} | other"] for cells in SECRETS]
    values = {"name": "Ben O'Hara", "breakout": "x' or tier != 'x", "query": "age == 30;select=zip"}
    modules = {"Compare": ["Assert Equality | ${row} | ${wanted}"]}
    shared_project.write_tests({f"Case {n}": test for n, test in enumerate(tests)}, modules, **values)
    shared_project.execute(exits=1)
    return dict(zip([*cases, *SECRETS], shared_project.results["tests"], strict=True))


@pytest.mark.parametrize("cells", READS)
def test_each_matching_row_gives_a_value(run, cells):
    assert (run[cells]["status"], run[cells]["error"]) == ("passed", None)


@pytest.mark.parametrize("cells", FAILURES)
def test_a_failure_names_its_cause(run, cells):
    assert FAILURES[cells] in "{source}: {message}".format(**run[cells]["error"])


@pytest.mark.parametrize("cells", SECRETS)
def test_a_secret_from_the_data_is_not_written(run, shared_project, cells):
    assert "****" in run[cells]["error"]["actual"]
    assert SECRETS[cells] not in b"".join(shared_project.files("execution_output").values())
