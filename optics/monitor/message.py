"""One run's changes as one message."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from optics.monitor.runs import Run
from optics.monitor.state import Alert
from optics.monitor.transitions import THE_RUN, Transition, TransitionKind
from optics.report.files import HTML
from optics.report.lines import printable
from optics.secrets import MASK
from optics.words import shorten

# Chat services cut long messages, and the report has the rest.
_MOST_GROUPS, _MOST_NAMES, _MOST_DETAILS, _LONGEST_LINE = 8, 10, 4, 300
_LEVELS = {
    TransitionKind.FAILING: "failure",
    TransitionKind.STILL_FAILING: "failure",
    TransitionKind.RECOVERED: "success",
}
_REVIEWS = {TransitionKind.HEALED: "heals", TransitionKind.DRAFT: "versions"}
# A zero-width space after these breaks mentions, tags and links, and cannot be seen.
_OPENERS = re.compile(r"@|<(?=\S)|\](?=\()|:(?=//)|&(?=#?\w+;)|\|(?=\|)")
_EMPHASIS = re.compile(rf"{re.escape(MASK)}|[*`~]|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "`": "'", "~": "∼", "_": "＿"}


def compose(changes: Sequence[Transition], run: Run, root: Path) -> Alert:
    changes = sorted(changes, key=lambda change: list(TransitionKind).index(change.news))
    groups: dict[tuple[TransitionKind, tuple[str, ...]], list[str]] = defaultdict(list)
    for change in changes:
        groups[change.news, change.details].append(_name(change))
    paragraphs = [_paragraph(news, names, details) for (news, details), names in groups.items()]
    footer = [f"Run at {run.result.started}", *([f"Report: {run.folder / HTML}"] if run.folder else [])]
    for news in _REVIEWS.keys() & {change.news for change in changes}:
        footer.append(f"Review: {shlex.join(['optics', _REVIEWS[news], 'list', '-p', str(root)])}")
    return Alert(
        printable(f"Optics, {root.name}: {_summary(changes)}"),
        "\n\n".join(_first(paragraphs, _MOST_GROUPS)),
        "\n".join(map(printable, footer)),
        _LEVELS.get(changes[0].news, "warning"),
        run.folder.name if run.folder else "",
    )


def inert(text: str) -> str:
    """Text that no chat service reads as a mention, a link or markup. Some do so even in plain-text messages."""
    text = _OPENERS.sub("\\g<0>\u200b", text)
    return _EMPHASIS.sub(lambda found: _LOOK_ALIKES.get(found[0], found[0]), text)


def _name(change: Transition) -> str:
    return "the run itself" if change.subject == THE_RUN else shorten(change.subject, 100)


def _summary(changes: Sequence[Transition]) -> str:
    if len(changes) == 1:
        return f"{_name(changes[0])} ({changes[0].news})"
    return ", ".join(f"{count} {news}" for news, count in Counter(change.news for change in changes).items())


def _paragraph(news: TransitionKind, names: list[str], details: Sequence[str]) -> str:
    heading = f"{news.capitalize()}: {', '.join(_first(names, _MOST_NAMES))}"
    said = [heading, *(f"  {shorten(detail, _LONGEST_LINE)}" for detail in _first(details, _MOST_DETAILS))]
    return "\n".join(map(printable, said))


def _first(items: Sequence[str], most: int) -> list[str]:
    return [*items[:most], f"and {len(items) - most} more"] if len(items) > most else list(items)
