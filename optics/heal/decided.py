"""`.optics/local/decided.json`: the heals that were last applied or rejected here, so that a second try can say so."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pydantic import TypeAdapter

from optics.heal.listed import ListedHeal
from optics.project.edits import Edits
from optics.storage import STATE_FOLDER, NewerFormat, refuse_newer_format

FORMAT = 1
_FILE = f"{STATE_FOLDER}/local/decided.json"
_MOST_KEPT = 2000


class HealVerdict(StrEnum):
    APPLIED = "applied"
    REJECTED = "rejected"


@dataclass(frozen=True)
class DecidedHeal:
    ids: list[str]
    element: str
    verdict: HealVerdict


class DecidedHeals:
    def __init__(self, project_root: Path) -> None:
        self._codec = TypeAdapter(list[DecidedHeal])
        self._decided: list[DecidedHeal] = []
        self._is_newer = False
        try:
            stored = json.loads((project_root / _FILE).read_bytes())
            refuse_newer_format(stored, FORMAT, _FILE)
            self._decided = self._codec.validate_python(stored["heals"])
        except NewerFormat:
            self._is_newer = True
        except (OSError, ValueError, KeyError, TypeError):
            # It only words a message, so nothing is lost with it.
            self._decided = []

    def by_id(self, heal_id: str) -> DecidedHeal | None:
        return next((each for each in reversed(self._decided) if heal_id in each.ids), None)

    def last_of(self, element: str) -> DecidedHeal | None:
        return next((each for each in reversed(self._decided) if each.element == element), None)

    def add(self, heals: Iterable[ListedHeal], verdict: HealVerdict, edits: Edits) -> None:
        new = [DecidedHeal(heal.ids, heal.element, verdict) for heal in heals]
        if new and not self._is_newer:
            kept = self._codec.dump_python([*self._decided, *new][-_MOST_KEPT:], mode="json")
            edits.write(_FILE, json.dumps({"format": FORMAT, "heals": kept}))
