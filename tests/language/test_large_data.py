"""What keeps large files and replies small in memory must change no answer."""

import pytest

from optics.errors import OpticsError
from optics.keywords.expression import SUBJECT, parse_expression
from optics.keywords.json_paths import find_matches
from optics.keywords.operators import bare
from optics.keywords.packed_table import PackedTable
from optics.project.number_marks import DottedNumber
from optics.project.table import DataRow, DataTable
from optics.secrets import Secrets
from optics.variables import Variables

CELLS = ["1250", "01250", "+1250", "1250.00", "1,250", "1 250", "1.25E+03", "1.25", "−5", "-5", "0", "0.0", ".5", "0.5"]
CELLS += [DottedNumber("1.250"), "", "TRUE", "true", "Gold", "gold", "12e4", "2026-03-04", "@:gold", "1.250,0"]


def packed(rows):
    return PackedTable(DataTable("a.csv", ["it"], lambda: (DataRow(0, row) for row in rows)))


def may_match(evaluate, cell):
    try:
        return evaluate({"it": bare(cell.removeprefix("@:"), cell)})
    except OpticsError:
        return True


@pytest.mark.parametrize("written", ["it == ${x}", "'${x}' == it", "it == 1250", "it == 0.50 and it != 'a'"])
def test_the_index_skips_no_row_that_matches_or_is_in_doubt(written):
    table = packed([cell] for cell in CELLS)
    expression = parse_expression(written)
    variables = Variables({}, Secrets())
    for value in CELLS:
        variables.store("x", value)
        _, wanted = expression.first_equality(variables)
        evaluate = expression.bound(variables)
        found = set(table.rows_like(0, wanted))
        assert {position for position, cell in enumerate(CELLS) if may_match(evaluate, cell)} <= found
        assert len(found) < len(CELLS)


@pytest.mark.parametrize(
    "written", ["it == 1 or it == 2", "not it == 1", "it != 1", "it.lower() == 'a'", "it == other"]
)
def test_other_filters_read_every_row(written):
    assert parse_expression(written).first_equality(Variables({}, Secrets())) is None


def test_packed_rows_come_back_in_any_order():
    rows = [[f"row {number}"] for number in range(10_000)]
    table = packed(rows)
    assert list(table.rows) == rows
    assert [table.column(0)[position] for position in (9999, 0, 5000)] == ["row 9999", "row 0", "row 5000"]


@pytest.mark.parametrize("path", ["$.items[*].id", "$..id", "$.none | $.items[?@.id >= 0].id"])
def test_a_match_is_not_kept_by_its_parents(path):
    matches = list(find_matches(path, {"items": [{"id": number} for number in range(3)]}))
    assert [match.obj for match in matches] == [0, 1, 2]
    assert [(match.parent.children, match.parent.parent.children) for match in matches] == [([], [])] * 3


@pytest.mark.parametrize(
    "condition",
    [
        "$['prices'][0] + $['prices'][1] == 0.3",
        "0.1 in $['prices'] and not 0.3 in $['prices']",
        "$['prices'] == [0.1, 0.2] and $['prices'] != [0.1, 0.3] and $['prices'] != [0.1]",
        "max($['prices']) == 0.2 and min($['prices'][1:]) == 0.2",
        "[0.5] in $['nested'] and str($['prices']) == '[\"0.1\", \"0.2\"]'",
    ],
)
def test_numbers_inside_a_reply_are_exact(condition):
    evaluate = parse_expression(condition).bound(Variables({}, Secrets()))
    assert evaluate({SUBJECT: {"prices": [0.1, 0.2], "nested": [[0.5]]}}) is True


def test_temporary_values_give_way_to_the_earlier_ones():
    variables = Variables({}, Secrets(), {"tier": "gold"})
    with variables.temporarily({"tier": "basic", "password": "hunter-two"}):
        assert (variables.fill("${tier}"), variables.is_written("tier")) == ("basic", False)
        variables.store("tier", "trial")
    assert (variables.fill("${tier}"), variables.is_written("tier"), "password" in variables) == ("gold", True, False)
    assert variables.secrets.held_by("hunter-two")
