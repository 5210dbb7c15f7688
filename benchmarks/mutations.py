"""How often the matcher heals, and how often it is wrong, on generated pages with seeded changes.

python -m benchmarks.mutations [--seed 1] [--rounds 5]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random

from benchmarks import mutations_pages as pages
from benchmarks.matcher_browser import Reader, open_reader
from optics.matching.fingerprint import Fingerprint, capture
from optics.matching.matcher import match
from optics.screen import Node, Screen

_REMOVALS = 6


class Tally(Counter[str]):
    """Counts of `healed`, `missed`, `refused` and `wrong`, and of the cases that were `present` to be healed."""

    def count(self, present: bool, answered: bool, right: bool) -> None:
        outcome = ("healed" if right else "wrong") if answered else ("missed" if present else "refused")
        self.update({outcome: 1, "present": int(present), "cases": 1})

    @property
    def healed(self) -> float:
        return 100 * self["healed"] / max(self["present"], 1)

    @property
    def wrong(self) -> float:
        return 100 * self["wrong"] / max(self["cases"], 1)

    def __str__(self) -> str:
        healed = f"healed {self.healed:.1f}% ({self['healed']}/{self['present']})"
        return f"{healed}, wrong {self.wrong:.1f}% ({self['wrong']}/{self['cases']})"


def _show(reader: Reader, body: pages.Element) -> tuple[Screen, dict[str, Node]]:
    screen = reader.show(pages.STYLE + str(body))
    keys = [element.attributes["key"] for element in body.walk() if "key" in element.attributes]
    return screen, dict(zip(keys, reader.find(screen, "//*[@key]")[0], strict=True))


def _release(
    reader: Reader, layout: Callable[[pages.Words, Random], pages.Element], language: str, random: Random
) -> Iterator[tuple[Fingerprint, Screen, Node | None]]:
    """Every target on a changed page, and then a few of them on that page without them."""
    words = pages.words_in(language)
    body = pages.page(layout, words, random)
    purposes = {element.attributes["key"]: element.purpose for element in body.walk() if element.purpose}
    screen, nodes = _show(reader, body)
    remembered = {key: capture(nodes[key], screen, purpose) for key, purpose in purposes.items()}
    for change in (pages.rename_ids, pages.change_values, *random.sample(pages.CHANGES, random.randint(1, 5))):
        change(body, words, random)
    screen, nodes = _show(reader, body)
    yield from ((fingerprint, screen, nodes[key]) for key, fingerprint in remembered.items())
    for key in random.sample(sorted(remembered), _REMOVALS):
        without = deepcopy(body)
        pages.remove(without, key, words, random)
        yield remembered[key], _show(reader, without)[0], None


def measure(reader: Reader, seed: int, rounds: int) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    random = Random(seed)
    for layout in pages.LAYOUTS:
        for language in [*pages.WORDS] * rounds:
            for fingerprint, screen, expected in _release(reader, layout, language, random):
                found = match(fingerprint, screen).node
                for group in (layout.__name__, language, "all"):
                    tallies[group].count(expected is not None, found is not None, found is expected)
    return tallies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5, help="pages for each layout and language")
    options = parser.parse_args()
    with open_reader() as reader:
        tallies = measure(reader, options.seed, options.rounds)
    for group in (*(layout.__name__ for layout in pages.LAYOUTS), *pages.WORDS, "all"):
        print(f"{group}: {tallies[group]}")


if __name__ == "__main__":
    main()
