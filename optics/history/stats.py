"""Statistics for each test over the runs in the history: pass rate, heal rate, flakiness and times."""

import re
from collections.abc import Sequence

import pandas as pd

from optics.history.database import Record

_KEYS = ["test", "configuration"]
# A spreadsheet runs a cell that starts with one of these, and some split a line at semicolons or tabs too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


def figures(records: Sequence[Record]) -> pd.DataFrame:
    """Return a table with a row for each test. Rates run from 0 to 1, and `records` must be oldest first."""
    kinds = {"passed": bool, "healed": bool, "flaky": bool, "seconds": float}
    runs = pd.DataFrame(records, columns=list(Record._fields)).astype(kinds)
    passed_before = runs.groupby(_KEYS)["passed"].shift()
    verdict_changed = passed_before.notna() & (passed_before != runs["passed"])
    runs["unsteady"] = runs["flaky"] | verdict_changed
    runs["status"] = runs["passed"].map({True: "passed", False: "failed"})
    by_test = runs.groupby(_KEYS, sort=False)
    table = by_test.agg(
        runs=("passed", "size"),
        pass_rate=("passed", "mean"),
        heal_rate=("healed", "mean"),
        flakiness=("unsteady", "mean"),
        median_seconds=("seconds", "median"),
    )
    table["p95_seconds"] = by_test["seconds"].quantile(0.95)
    table["last_status"] = by_test["status"].last()
    table["last_run"] = by_test["started"].last()
    return table.round(4).reset_index()


def as_csv(table: pd.DataFrame) -> str:
    """Return the table as CSV, with an apostrophe before each name that a spreadsheet would run as a formula."""
    guarded = {}
    for column in _KEYS:
        guarded[column] = [_FORMULA_START.sub(r"\1'", name) for name in table[column]]
    return table.assign(**guarded).to_csv(index=False, lineterminator="\n")
