"""What Assert File finds in a file, and the near misses that it does not."""

import io
import zipfile

import pytest
from rig.files import LEDGER, pdf
from rig.scenes import Scene

from optics.runner.artifacts import download_name, is_download
from optics.runner.download_names import safe_name

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"


def archive(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, text in parts.items():
            file.writestr(name, text)
    return packed.getvalue()


def relation(kind, target):
    return f'<Relationships><Relationship Id="r1" Type="{_RELATION}/{kind}" Target="{target}"/></Relationships>'


ROW = '<row r="1"><c r="A1" t="inlineStr"><is><t>Kettle</t></is></c><c r="B1"><v>42</v></c></row>'
SHEETS = '<sheets><sheet name="Stock" sheetId="1" r:id="r1"/></sheets>'
FILES = {
    "ledger.csv": LEDGER,
    "german.csv": "Ware;Preis\nKanne;4,50\n",
    "prices.csv": "Preis\n4,50\n",
    "quoted.csv": 'item,price\nOven,"1,250"\n',
    "wide.txt": "Café total: 42\r\n".encode("utf-16"),
    "order.json": '{"ids":[41,42],"note":"1,250"}',
    "bill.pdf": pdf("Total 42"),
    "cut.pdf": pdf("Total 42")[:200],
    "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "all.zip": archive({"a.txt": "Kettle"}),
    "stock.xlsx": archive(
        {
            "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{_RELATION}">{SHEETS}</workbook>',
            "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{ROW}</sheetData></worksheet>",
        }
    ),
}
MISSED = "does not hold"
CASES = {
    "ledger.csv | Kettle,42": None,
    "ledger.csv | 42": None,
    "ledger.csv | Kettle,4": MISSED,
    "ledger.csv | kettle,42": MISSED,
    "ledger.csv | Toaster,3,19": MISSED,
    "ledger.csv | 7 Toaster": MISSED,
    "ledger.csv | ${EMPTY}": "contains is empty",
    "german.csv | Kanne;4,50": None,
    "german.csv | Kanne;4": MISSED,
    "prices.csv | 50": MISSED,
    "quoted.csv | 250": MISSED,
    "wide.txt | Café total: 42": None,
    "order.json | 42": None,
    "order.json | 250": MISSED,
    "bill.pdf | Total 42": None,
    "bill.pdf | Total 4": MISSED,
    "cut.pdf | Total 42": "damaged",
    "stock.xlsx | Kettle,42": None,
    "stock.xlsx | Kettle,4": MISSED,
    "photo.png": None,
    "photo.png | PNG": "is not text",
    "all.zip | Kettle": "is an archive",
    "absent.csv": "there is no file",
}
SCENES = {name: Scene("", [f"Assert File | files/{name}"], fails=fails) for name, fails in CASES.items()}
SCENES["every row of data"] = Scene(
    "",
    ["Read Data | items | files/wanted.csv | select=item", "Assert File | files/ledger.csv | ${items}"],
    fails="does not hold 'Oven'",
)


@pytest.fixture(scope="module")
def played(stage):
    for name, content in (FILES | {"wanted.csv": "item\nKettle\nOven\n"}).items():
        stage.project.write(f"files/{name}", content)
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


@pytest.mark.parametrize(
    ("suggested", "kept"),
    [
        ("Report (2026).csv", "Report (2026).csv"),
        ("../../.env", "env"),
        ("C:\\Windows\\CON.txt", "CON_.txt"),
        ("..", "download"),
        ("${x}|y.csv", "_x_y.csv"),
        ("é" * 300 + ".tar.gz", "é" * 50 + ".tar.gz"),
    ],
)
def test_a_downloads_name_is_made_safe(suggested, kept):
    assert safe_name(suggested) == kept
    assert is_download(download_name(kept))
