"""The time and the peak memory of `optics execute` on large data files and large replies.

python -m benchmarks.memory [--scale 0.1] [--optics PATH] [CASE...]
"""

import argparse
import hashlib
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.speed import OPTICS, measure
from benchmarks.speed_projects import Server, write_project
from benchmarks.workbooks import write_workbook

ROWS = 1_000_000
REPLY_BYTES = 9_000_000
LOOKUPS = 1000
WIDE = 500
TIERS = ("gold", "basic", "trial")


def users(rows: int) -> Iterable[str]:
    yield "id,email,tier,zip,total\n"
    yield from (f"{n},user{n}@shop.test,{TIERS[n % 3]},{n % 99999:05},{n % 997}.50\n" for n in range(rows))
    # One emoji makes Python take four bytes for each character of the text around it.
    yield f"{rows},🙂@shop.test,gold,00000,1.50\n"


def logins(rows: int) -> Iterable[str]:
    yield "id,email,password\n"
    yield from (f"{n},user{n}@shop.test,Pw{hashlib.sha1(b'%d' % n).hexdigest()[:12]}\n" for n in range(rows))


def narrow(rows: int) -> Iterable[str]:
    yield "id\n"
    yield from (f"{n % 1000}\n" for n in range(rows * 10))


def wide(rows: int) -> Iterable[str]:
    yield ",".join(["id", *(f"c{place}" for place in range(WIDE))]) + "\n"
    yield from (f"{n}," + ",".join(str((n + place) % 90) for place in range(WIDE)) + "\n" for n in range(rows // 30))


def json_users(rows: int) -> Iterable[str]:
    yield '{"users":['
    yield from (f'{{"id":{n},"tier":"{TIERS[n % 3]}","at":{{"zip":"{n % 99999:05}"}}}},\n' for n in range(rows))
    yield '{"id":"🙂"}]}'


def write_users_workbook(path: Path, rows: int) -> None:
    header = "".join(f'<c t="s"><v>{number}</v></c>' for number in range(4))
    body = (
        f'<row r="{n + 2}"><c r="A{n + 2}"><v>{n}</v></c><c r="B{n + 2}" t="s"><v>{n + 4}</v></c>'
        f'<c r="C{n + 2}" s="1"><v>{n % 99999}</v></c><c r="D{n + 2}" s="2"><v>{45000 + n % 900}</v></c></row>'
        for n in range(rows)
    )
    texts = chain(["id", "email", "zip", "joined"], (f"user{n}@shop.test" for n in range(rows)))
    sheet = chain([f"<sheetData><row>{header}</row>"], body, ["</sheetData>"])
    write_workbook(path, {"Users": sheet}, texts=(f"<t>{text}</t>" for text in texts), formats=["00000", "dd/mm/yyyy"])


TEXT_FILES = {
    "users.csv": users,
    "logins.csv": logins,
    "narrow.csv": narrow,
    "wide.csv": wide,
    "users.json": json_users,
}


class Read(NamedTuple):
    file: str
    query: str
    turns: int = 1


class Reply(NamedTuple):
    item: Callable[[int], str]
    expected: dict[str, Any]
    exits: int = 0


def order(n: int) -> str:
    return f'{{"id":{n},"price":{n % 97}.5,"tags":["a"]}}'


def holds(path: str, condition: str) -> dict[str, Any]:
    return {"jsonpath_assertions": [{"path": path, "condition": condition}]}


def orders_with(price: dict[str, Any]) -> dict[str, Any]:
    return {"properties": {"items": {"items": {"properties": {"price": price}}}}}


CASES: dict[str, Read | Reply] = {
    "csv_filter": Read("users.csv", "total > 996 and tier == 'gold';select=email"),
    "csv_lookup": Read("users.csv", "id == 777;select=email"),
    "csv_lookups": Read("users.csv", "id == ${n};select=email", LOOKUPS),
    "csv_column": Read("users.csv", "select=email"),
    "csv_everything": Read("users.csv", ""),
    "csv_narrow": Read("narrow.csv", "select=id"),
    "csv_wide": Read("wide.csv", "c7 > 50"),
    "csv_secrets": Read("logins.csv", "select=password"),
    "json_lookup": Read("users.json", "id == 777;select=at.zip"),
    "json_everything": Read("users.json", ""),
    "xlsx_everything": Read("users.xlsx", ""),
    "reply_wildcard": Reply(order, holds("$.items[*].price", "$ > 0")),
    "reply_recursive": Reply(order, holds("$..*", "$ != 'lost'")),
    "reply_whole": Reply(order, holds("$.items", "len($) > 0")),
    "reply_tiny_objects": Reply(lambda n: f'{{"a":{n % 10}}}', holds("$.items[*].a", "$ >= 0")),
    "reply_numbers": Reply(lambda n: str(n % 90), holds("$.items", "max($) < 90") | {"extract": {"n": "$.items[*]"}}),
    "reply_schema": Reply(order, {"json_schema": orders_with({"type": "number"})}),
    "reply_schema_fails": Reply(order, {"json_schema": {"anyOf": [orders_with({"type": "string"})]}}, exits=1),
    "reply_fails": Reply(lambda n: f'{{"id":{n},"token":"Tk{n * 7919:012x}"}}', holds("$.items[*].di", "$ > 0"), 1),
    "reply_extract": Reply(order, {"extract": {"orders": "$.items[*]", "ids": "$..id"}}),
}


def read_project(case: Read, folder: Path, data: Path, scale: float) -> Path:
    path = data / case.file
    if not path.exists() and case.file in TEXT_FILES:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(TEXT_FILES[case.file](int(ROWS * scale)))
    elif not path.exists():
        write_users_workbook(path, int(ROWS * scale))
    write_project(folder, {})
    (folder / case.file).hardlink_to(path)
    turns = "|".join(map(str, range(case.turns)))
    modules = {"Loop": [f"Run Loop Read ${{n}} {turns}"], "Read": [f'Read Data ${{rows}} {case.file} "{case.query}"']}
    suite = {"Test Cases": [{"Data": ["Loop"]}], "Modules": [{name: steps} for name, steps in modules.items()]}
    (folder / "suite.yaml").write_text(json.dumps(suite))
    return folder


def reply_project(case: Reply, folder: Path, server: Server, scale: float) -> Path:
    server.page = f'{{"items":[{",".join(_items(case.item, int(REPLY_BYTES * scale)))}]}}'
    write_project(folder, {"Reply": ["Invoke API,shop.items"]})
    apis = {"items": {"endpoint": "/", "expected_result": case.expected}}
    (folder / "api.yaml").write_text(
        json.dumps({"api": {"collections": {"shop": {"base_url": server.url, "apis": apis}}}})
    )
    return folder


def _items(item: Callable[[int], str], size: int) -> Iterator[str]:
    number = 0
    while size > 0:
        text = item(number)
        yield text
        size -= len(text) + 1
        number += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--scale", type=float, default=1, help="the share of the full size")
    parser.add_argument("--optics", type=Path, default=OPTICS, help="the command to measure")
    given = parser.parse_args()
    server = Server()
    with tempfile.TemporaryDirectory() as temporary:
        data = Path(temporary)
        for name in given.cases or CASES:
            case = CASES[name]
            if isinstance(case, Read):
                cost = measure(given.optics, "execute", read_project(case, data / name, data, given.scale))
            else:
                project = reply_project(case, data / name, server, given.scale)
                cost = measure(given.optics, "execute", project, exits=case.exits)
            print(f"{name:<20}{cost.seconds:7.1f} s{cost.megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
