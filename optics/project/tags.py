"""Tags as testers write them, and choosing tests by them."""

import re
from collections.abc import Iterable, Iterator

from optics.errors import Code, OpticsError, Problem
from optics.project.kinds import misspelling_of
from optics.project.model import Case, Project
from optics.words import did_you_mean, slug, tidy

# Other runners write tags as `@smoke @slow`.
_DIVIDER = re.compile(r"[|,;\n]|(?:^|\s)[@#]")


def tags_in(texts: Iterable[str]) -> list[str]:
    """The tags in texts such as `smoke|slow`, each once, as first spelt."""
    by_key: dict[str, str] = {}
    for text in texts:
        for part in _DIVIDER.split(text):
            if tag := tidy(part).lstrip("@#"):
                by_key.setdefault(slug(tag), tag)
    return list(by_key.values())


def tagged_tests(project: Project) -> list[Case]:
    """The tests that have one of `tags` and none of `exclude_tags`. Raises for a tag that no test has."""
    wanted = _known_keys(project.settings.tags, project)
    unwanted = _known_keys(project.settings.exclude_tags, project)
    chosen = []
    for test in project.tests:
        keys = set(map(slug, test.tags))
        if (not wanted or keys & wanted) and not keys & unwanted:
            chosen.append(test)
    for test in project.tests:
        project.problems += [each for each in _misspelt(test, wanted | unwanted) if each not in project.problems]
    return chosen


def _misspelt(test: Case, filters: set[str]) -> Iterator[Problem]:
    """A test tagged `destructve` would run where `destructive` is excluded. `sprint 12` is no typo of `sprint 13`."""
    for tag in test.tags:
        meant = misspelling_of(tag, filters) or next((word for word in tag.lower().split() if word in filters), None)
        if meant and slug(tag) not in filters and _digits(tag) == _digits(meant):
            message = f"'{test.name}' has the tag '{tag}', which the filter '{meant}' does not match."
            message += " Check its spelling, and divide tags with |."
            yield Problem(message, test.source, warning=True)


def _digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _known_keys(written: list[str], project: Project) -> set[str]:
    known = {slug(tag): tag for test in project.tests for tag in test.tags}
    for text in written:
        # An empty one, as from a variable that CI did not set, must not select every test.
        for tag in tags_in([text]) or [text]:
            if slug(tag) not in known:
                raise OpticsError(Code.BAD_PARAMETER, f"no test has the tag '{tag}'.{_fix(tag, known.values())}")
    return set(map(slug, tags_in(written)))


def _fix(tag: str, known: Iterable[str]) -> str:
    names = sorted(known, key=slug)
    if not names:
        return " Give a test its tags in a column named tags, or under `tags:` in YAML."
    return did_you_mean(tag, names) or f" The tags are {', '.join(names[:30])}."
