"""The time that one match takes on a screen of 5,000 nodes. Exits 1 when a median is over 50 ms.

python -m benchmarks.matcher_speed
"""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from random import Random

from benchmarks.matcher_browser import open_reader
from optics.matching import labels, scoring
from optics.matching.fingerprint import Purpose, capture
from optics.matching.matcher import match

LIMIT_MS = 50
_RUNS = 15


def _word(random: Random) -> str:
    return "".join(random.choice("bdfgklmnprstv") + random.choice("aeiou") for _ in range(3)).title()


def page(style: str) -> str:
    """A long table under 500 links and a form. `style` stands for a release's class names."""
    random = Random(1)
    links = "".join(f"<li><a class={style} href=/{(word := _word(random))}>{word} guide</a></li>" for _ in range(500))
    fields = "".join(f"<p><label>{_word(random)} <input name=f{n}></label></p>" for n in range(30))
    rows = "".join(
        f"<tr><td><input type=checkbox></td><td>{_word(random)}</td><td>${n}</td>"
        f"<td><button class={style}>Edit</button>"
        f"<button id={style}{n}><i class=icon-trash>&nbsp;</i></button></td></tr>"
        for n in range(434)
    )
    table = f"<table><tr><th></th><th>Item</th><th>Price</th><th></th></tr>{rows}</table>"
    return f"<nav><ul>{links}</ul></nav><h1>Stock</h1><form>{fields}<button>Save</button></form>{table}"


TARGETS = {
    "a button": ("//form/button", Purpose.PRESS),
    "a field": ("//p[20]//input", Purpose.TYPE),
    "one of 500 similar links": ("//li[250]/a", Purpose.PRESS),
    "one row's Edit": ("//tr[200]//button[1]", Purpose.PRESS),
    "one row's icon": ("//tr[200]//button[2]", Purpose.PRESS),
    "one row's checkbox": ("//tr[200]//input", Purpose.PRESS),
    "one row's price": ("//tr[200]/td[3]", Purpose.READ),
    "plain text": ("//tr[200]/td[2]", Purpose.PRESS),
}


def median_ms(work: Callable[..., object], arguments: Callable[[], tuple[object, ...]]) -> float:
    """Processor time, with nothing cached from the run before."""
    times = []
    for _ in range(_RUNS):
        for cached in (labels.stem, labels.spelling, labels.meaning, scoring.words_in):
            cached.cache_clear()
        given = arguments()
        start = time.process_time()
        work(*given)
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def main() -> int:
    paths = [path for path, _ in TARGETS.values()]
    with open_reader() as reader:
        old = reader.show(page("a"))
        before = reader.find(old, *paths)
        new = reader.show(page("b"))
        after = reader.find(new, *paths)
    print(f"{len(new.nodes)} nodes")
    slowest = 0.0
    for (name, (_, purpose)), [node], [expected] in zip(TARGETS.items(), before, after, strict=True):
        fingerprint = capture(node, old, purpose)
        if match(fingerprint, new).node is not expected:
            sys.exit(f"{name} was not found again")
        matching = median_ms(match, lambda: (fingerprint, new))  # noqa: B023
        first = median_ms(capture, lambda: (node, replace(old), purpose))  # noqa: B023
        later = median_ms(capture, lambda: (node, old, purpose))  # noqa: B023
        print(f"{name}: match {matching:.0f} ms; capture {first:.0f} ms, and {later:.0f} ms once the screen is indexed")
        slowest = max(slowest, matching)
    return int(slowest > LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
