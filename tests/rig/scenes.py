"""Many small cases in one run of the command, since starting a browser costs more than most cases do."""

from dataclasses import dataclass, field

from rig.project import Project
from rig.selection import needed_of
from rig.site import Site, record

_WRITES = ("POST /", "PATCH /", "DELETE /")


@dataclass
class Scene:
    """A page, the steps to run on it, and what must come of them. `{site}` stands for the site's address."""

    page: str
    steps: list
    events: list | None = None  # What reaches the page, when that matters.
    fails: str | None = None  # A part of the failure's code, message or details. None when it must pass.
    before: str | None = None  # An earlier release of the page, on which the steps run first and must pass.
    heals: list | None = None  # What found each heal, when that matters.
    writes: list | None = None  # The requests other than GET that reach the site, such as `POST /orders`.
    effects: list | None = None  # Each heal's `effect`.
    replies: list = field(default_factory=list)  # For the scripted model that the stage's project uses.


@dataclass
class Played:
    scene: Scene
    result: dict
    events: list
    writes: list

    def verify(self):
        scene, error = self.scene, self.result["error"]
        if scene.fails is None:
            assert error is None, error
            assert self.result["status"] == "passed"
        else:
            assert self.result["status"] == "failed"
            assert scene.fails in " ".join(map(str, error.values())), error
        if scene.events is not None:
            assert _entries(self.events) == _entries(scene.events), self.events
        if scene.heals is not None:
            assert [step["heal"]["by"] for step in self.result["steps"] if step["healed"]] == scene.heals
        if scene.writes is not None:
            assert self.writes == scene.writes
        if scene.effects is not None:
            assert [step["heal"]["effect"] for step in self.result["steps"] if step["healed"]] == scene.effects


class Stage:
    def __init__(self, folder):
        self.site, self.project = Site(), Project(folder / "project")

    def play(self, scenes, pages=None, modules=None, **elements):
        """Run each scene as a test of its name. `pages` are others that the scenes link to, by path.

        In a fixture, only the scenes that the selected tests need are played: see rig/selection.py.
        """
        for path, page in (pages or {}).items():
            self.site.show(self._filled(page), path)
        self._paths = {name: f"/scene-{_letters(number)}" for number, name in enumerate(scenes)}
        has_replies = any(scene.replies for scene in scenes.values())
        scenes = needed_of(scenes)
        if self.project.model and has_replies:
            # The model answers in order, so it must not hold the replies of a scene that is left out.
            self.project.model.replies = [reply for scene in scenes.values() for reply in scene.replies]
        if earlier := {name: scene for name, scene in scenes.items() if scene.before}:
            self._run(earlier, "before", modules, elements, exits=0)
        self._run(scenes, "page", modules, elements, exits=None)
        tests = self.project.tests
        return {
            name: Played(scene, tests[name], self._part_of(name, self.site.events), self._writes_of(name))
            for name, scene in scenes.items()
        }

    def _run(self, scenes, release, modules, elements, exits):
        tests = {}
        for name, scene in scenes.items():
            marker = f"<script>tell('{self._paths[name]}')</script>"
            address = self.site.show(marker + self._filled(getattr(scene, release)), self._paths[name])
            steps = [self._filled(step) if isinstance(step, str) else step for step in scene.steps]
            tests[name] = [f"Launch App | {address}", *steps]
        self.project.write_tests(tests, modules, **elements)
        self.outcome = self.project.execute(exits=exits, within=900)

    def _writes_of(self, name):
        return [each for each in self._part_of(name, self.site.received) if each.startswith(_WRITES)]

    def _part_of(self, name, all_events):
        events, current = [], None
        for event in all_events:
            if event in self._paths.values():
                current = event
            elif current == self._paths[name]:
                events.append(event)
        return events

    def _filled(self, text):
        return text.replace("{site}", self.site.url).replace("{other_site}", f"http://localhost:{self.site.port}")


def _entries(events):
    """The page cannot tell a step that types one key more from the entry before it."""
    entries = []
    for event in events:
        record(entries, event)
    return entries


def _letters(number):
    """Memory takes a part of an address that has digits for a record's id, so scenes are told apart by letters."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))
