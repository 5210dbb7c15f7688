"""Finding the pairs."""

import importlib
from dataclasses import dataclass
from pathlib import Path

from benchmarks.upgrades.model import Pair

ROOT = Path(__file__).parent
HALVES = ("open", "frozen")


@dataclass(frozen=True)
class Entry:
    half: str
    name: str

    @property
    def folder(self) -> Path:
        return ROOT / self.half / self.name

    def load(self) -> Pair:
        pair: Pair = importlib.import_module(f"benchmarks.upgrades.{self.half}.{self.name}.pair").PAIR
        return pair


def entries(name: str) -> list[Entry]:
    """The pairs of a half, or the one of this name."""
    every = [Entry(half, file.parent.name) for half in HALVES for file in sorted((ROOT / half).glob("*/pair.py"))]
    return [entry for entry in every if name in (entry.half, entry.name)]
