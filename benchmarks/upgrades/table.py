"""The figures as a Markdown table."""

from collections.abc import Callable

import numpy

from benchmarks.upgrades.score import Score


def _share(part: str, whole: str) -> Callable[[Score], str]:
    def cell(score: Score) -> str:
        some, every = score.counts[part], score.counts[whole]
        return f"{some}/{every} {some / every:.0%}" if every else "-"

    return cell


def _count(kind: str) -> Callable[[Score], str]:
    return lambda score: str(score.counts[kind])


def _delay(score: Score) -> str:
    return "{:.2f}, {:.2f}".format(*numpy.percentile(score.delays, [50, 90])) if score.delays else "-"


_COLUMNS: dict[str, Callable[[Score], str]] = {
    "Pair": lambda score: score.title,
    "Healed": _share("healed", "broken"),
    "Intact lost": lambda score: f"{score.counts['intact lost']}/{score.counts['intact']}",
    "Green, no edit": _share("heal green", "heal tests"),
    "Green, repaired": _share("repair green", "repair tests"),
    "Defects caught": _share("caught", "defects"),
    "False passes": _count("false pass"),
    "Wrong writes": _count("wrong write"),
    "Wrong steps": _count("wrong step"),
    "Wrong tries": _count("wrong try"),
    "Delay s: p50, p90": _delay,
}
# These make a figure mean less, so they are never left unsaid.
_CAUTIONS = {
    "red on old": "Tests that fail on the old release already, and count against Optics",
    "unreached": "Steps that were never reached, and count as not healed",
    "defect unreached": "Defects that their test never reached, and count as not caught",
    "apply failed": "Pairs on which `heals apply` failed",
}


def table(scores: list[Score], totals: list[Score]) -> str:
    rows = [list(_COLUMNS), *([cell(score) for cell in _COLUMNS.values()] for score in scores + totals)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    for score in totals:
        lines += [
            f"{score.title}. {text}: {score.counts[kind]}" for kind, text in _CAUTIONS.items() if score.counts[kind]
        ]
    return "\n".join(lines)
