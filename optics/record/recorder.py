"""Following the person at the browser: each message of the page goes to the part that it concerns."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, replace

from optics.drivers.playwright.driver import PlaywrightDriver
from optics.drivers.playwright.person import PageMessage
from optics.errors import OpticsError
from optics.keywords.addresses import under_base
from optics.live.session import LiveSession
from optics.project.model import Step
from optics.record.actions import ActionKind, PersonAction
from optics.record.bar import BarState
from optics.record.browser_events import BrowserEvents, Visits
from optics.record.inputs import InputFacts, PersonInput
from optics.record.learning import span_of
from optics.record.naming import RecordingNamer
from optics.record.script import watching_script
from optics.record.steps import StepWriter
from optics.record.transcript import Transcript
from optics.record.uploads import Uploads
from optics.screen import Node, Screen
from optics.variables import literal
from optics.words import plural, shorten

_SCREENS_KEPT = 10
_LONGEST_CELL_SHOWN = 100


class Recorder:
    def __init__(self, live: LiveSession) -> None:
        self.live = live
        self.bar = BarState()
        self.namer = RecordingNamer(live.session.secrets)
        self.transcript = Transcript(self.namer, self._has_written)
        self.writer = StepWriter(live)
        self.uploads = Uploads(live.project.root, live.session.run_context.output_folder)
        self._events = BrowserEvents(self.transcript, self.namer, self.uploads)
        self._screens: dict[str, Screen] = {}
        self.hand_over()

    @property
    def driver(self) -> PlaywrightDriver:
        driver = self.live.session.driver
        assert isinstance(driver, PlaywrightDriver)
        return driver

    def hand_over(self) -> None:
        """Let the person go on from where the app is."""
        # What the person does next is no effect of the last step that Optics ran.
        self.live.session.healing.before_input()
        self.bar.is_hidden = False
        self.person = self.driver.hand_to_person(watching_script())
        self._visits = Visits(self.transcript, self._address_cell, self.person.is_opened_by_page)
        self._visits.begin_with(len(self.driver.tabs()) if self.driver.has_app else 0)
        self._own_navigation_until = time.time()

    def take_back(self) -> None:
        """Let Optics run steps in the window again."""
        self.bar.is_hidden = True
        self.bar.is_pointing = False
        self.person.show(asdict(self.bar))
        if self.live.session.is_running:
            self.driver.take_from_person()

    def launch(self, address: str) -> None:
        """Open the app, as the first step."""
        self.live.session.secrets.add_url(address)
        step = Step("Launch App", (self._address_cell(address),))
        if error := self.live.try_step(step, resolve_refs=False).error:
            raise OpticsError(error.code, self.live.session.secrets.mask(error.message))
        self._own_navigation_until = time.time()
        launching = PersonInput(InputFacts(kind="visit"), tab=0)
        self.transcript.add(PersonAction(ActionKind.VISIT, launching, step.keyword, cells=list(step.cells)))

    def take(self, message: PageMessage) -> PersonInput | None:
        """Record what the message tells of. One that is for the bar is returned."""
        facts = InputFacts.model_validate(message.facts)
        if facts.kind == "glimpse":
            if action := self.transcript.open_action:
                action.glimpse = message.screen
            return None
        if message.screen:
            self._screens = dict([*self._screens.items(), (facts.screen, message.screen)][-_SCREENS_KEPT:])
            return None
        event = PersonInput(facts, message.tab, self._screens.get(facts.screen, Screen()))
        self._visits.meet_tab(event.tab)
        if facts.kind == "entry" and self.transcript.more_of_entry(event):
            return None
        if not facts.screen:
            self._take_side_event(event)
            return None
        self.transcript.end_last(event)
        if facts.kind in ("command", "pointing"):
            self.transcript.drop_stray()
            return event
        self.bar.say()
        self._take_input(event)
        return None

    def _take_input(self, event: PersonInput) -> None:
        transcript, target = self.transcript, event.target
        takers: dict[str, Callable[[PersonInput, Node], None]] = {
            "press": transcript.press,
            "entry": transcript.entry,
            "choice": transcript.choice,
            "key": transcript.key,
        }
        if event.facts.kind == "upload":
            self._events.upload(event, target)
        elif target:
            takers[event.facts.kind](event, target)

    def _take_side_event(self, event: PersonInput) -> None:
        match event.facts.kind:
            case "reaction":
                self._events.reaction(event)
            case "dialog":
                self._events.dialog(event)
            case "chooser":
                self._events.chooser(event)
            case "file":
                self._events.file(event)
            case "download":
                self._events.download(event)
                self._visits.stays(event)
            case "address":
                self._visits.address(event)
            case "leaving":
                self._visits.leaving(event)
            case "visit" if event.facts.began > self._own_navigation_until:
                self._visits.visit(event)
            case "visit":
                self._visits.stays(event)
            case "unreadable field":
                self.transcript.drop_unreadable_keys()
            case "dropped file":
                self.transcript.warnings.append("A dropped file is not recorded. Choose it with the app's button.")

    def end_last_action(self) -> None:
        self.transcript.end_last(None)
        self.transcript.drop_stray()
        self.writer.write(self.transcript.actions)

    def refresh(self) -> None:
        """Bring the recording, its backup and the bar up to date."""
        self.writer.write(self.transcript.actions)
        for warning in self.transcript.warnings:
            self.bar.say(warning, is_warning=True)
            self.live.session.run_context.warn(warning)
        self.transcript.warnings.clear()
        steps = self.live.recording.steps
        self.bar.steps = plural(len(steps), "step")
        self.bar.last = self.line_of(steps[-1]) if steps else "Use the app as you would. Optics writes the steps."
        self.person.show(asdict(self.bar))

    def line_of(self, step: Step) -> str:
        cells = (self.live.session.secrets.mask(cell) for cell in step.cells)
        return "  ".join([step.keyword, *(shorten(cell, _LONGEST_CELL_SHOWN) for cell in cells)])

    def _has_written(self, action: PersonAction) -> bool:
        traffic = self.live.session.healing.watcher.traffic
        # A request of unknown origin may be the page's own, so none counts.
        span = replace(span_of(action), followed_at=-math.inf)
        return any(request.writes and not request.tracks for request in traffic.caused_by(span))

    def _address_cell(self, address: str) -> str:
        """A path under `base_url` lets the test run in every environment."""
        project = self.live.project
        self.live.session.secrets.add_url(address)
        base = project.settings.base_url or ""
        path = address.removeprefix(base.rstrip("/")) or "/"
        if base and path != address and path.startswith("/") and under_base(base, path).startswith(address):
            return literal(path)
        return literal(address.removeprefix(f"{project.root.as_uri()}/"))
