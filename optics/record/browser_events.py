"""What happens around the page: dialogs, downloads, uploads, new tabs, and the browser's own buttons."""

from collections.abc import Callable

from optics.locate.query import Interaction
from optics.record.actions import ActionKind, DialogAnswer, PersonAction
from optics.record.inputs import PersonInput
from optics.record.naming import RecordingNamer
from optics.record.transcript import Transcript
from optics.record.uploads import Uploads
from optics.screen import Node
from optics.secrets import is_secret_name
from optics.variables import literal

_KEYWORDS_OF_BUTTONS = {"back": "Go Back", "reload": "Reload Page"}


class BrowserEvents:
    def __init__(self, transcript: Transcript, namer: RecordingNamer, uploads: Uploads) -> None:
        self._transcript = transcript
        self._namer = namer
        self._uploads = uploads

    def reaction(self, _: PersonInput) -> None:
        if action := self._transcript.open_action:
            action.has_reaction = True

    def dialog(self, event: PersonInput) -> None:
        facts, action = event.facts, self._transcript.open_action
        if action:
            action.is_doubtful = False
        if facts.type == "alert":
            return
        answer = DialogAnswer(facts.accepted, facts.text if facts.type == "prompt" and facts.accepted else None)
        if is_secret_name(facts.question):
            answer.secret_hint = facts.question
        if action and action.kind is not ActionKind.CHECK and not action.dialog_answer:
            action.dialog_answer = answer
        elif answer != DialogAnswer(accepted=True):
            self._transcript.warnings.append("That answer is not recorded: a step can answer only its first dialog.")

    def download(self, _: PersonInput) -> None:
        action = self._transcript.open_action
        if action and action.kind is ActionKind.PRESS:
            action.become(ActionKind.SPECIAL_PRESS, "Download File")
            action.is_doubtful = False

    def chooser(self, _: PersonInput) -> None:
        action = self._transcript.open_action
        if action and action.kind is ActionKind.PRESS:
            action.opens_chooser = True

    def upload(self, event: PersonInput, field: Node | None) -> None:
        """`field` is None for one that is in no document."""
        press = self._transcript.last
        press = press if press and press.opens_chooser else None
        element = self._namer.name([field], event.screen, Interaction.UPLOAD) if field else None
        if press and not (element and element.is_in_words):
            element = press.element
        if element is None:
            self._transcript.warnings.append("That upload is not recorded, because no press opened its file chooser.")
            return
        if event.facts.count > 1:
            self._transcript.warnings.append("Upload File takes one file, so only the first is recorded.")
        path = literal(self._uploads.path_for(event.facts.name))
        action = PersonAction(ActionKind.UPLOAD, event, "Upload File", element, [path], field, event.facts.name)
        action.way = press.way if press else []
        self._transcript.add(action)

    def file(self, event: PersonInput) -> None:
        uploads = [action for action in self._transcript.actions if action.kind is ActionKind.UPLOAD]
        if uploads and uploads[-1].text == event.facts.name:
            uploads[-1].cells = [literal(self._uploads.keep(event.facts.name, event.facts.content))]


class Visits:
    """Tells the person's own navigation, which is a step, from the app's, which follows from one."""

    def __init__(
        self, transcript: Transcript, address_cell: Callable[[str], str], is_opened_by_page: Callable[[int], bool]
    ) -> None:
        self._transcript = transcript
        self._address_cell = address_cell
        self._is_opened_by_page = is_opened_by_page
        self._known_tabs: set[int] = set()
        self._empty_tabs: set[int] = set()  # Opened by the person, and with no page yet.
        self._leaving: set[int] = set()  # The tabs whose next page the app itself has asked for.
        self._asked_for: dict[int, str] = {}

    def begin_with(self, tabs: int) -> None:
        self._known_tabs = set(range(max(tabs, 1)))

    def meet_tab(self, tab: int) -> None:
        if tab in self._known_tabs:
            return
        self._known_tabs.add(tab)
        action = self._transcript.open_action
        if action and action.kind is not ActionKind.CHECK and self._is_opened_by_page(tab):
            action.opened_tab = tab
            action.is_doubtful = False
            self._leaving.add(tab)
        else:
            self._empty_tabs.add(tab)

    def address(self, event: PersonInput) -> None:
        self._asked_for[event.tab] = event.facts.url

    def leaving(self, event: PersonInput) -> None:
        self._leaving.add(event.tab)
        if action := self._transcript.open_action:
            action.has_reaction = True

    def stays(self, event: PersonInput) -> None:
        self._leaving.discard(event.tab)

    def visit(self, event: PersonInput) -> None:
        facts, tab = event.facts, event.tab
        if not facts.url.startswith(("http", "file")):
            return
        url = facts.url if facts.how == "hash" else self._asked_for.pop(tab, facts.url)
        is_apps_own = tab in self._leaving or (facts.how == "navigate" and facts.has_referrer)
        self._leaving.discard(tab)
        if tab in self._empty_tabs:
            self._empty_tabs.remove(tab)
            action = PersonAction(ActionKind.VISIT, event, "Launch Other App", cells=[self._address_cell(url)])
            action.opened_tab = tab
        elif is_apps_own:
            return
        elif facts.how in _KEYWORDS_OF_BUTTONS:
            action = PersonAction(ActionKind.VISIT, event, _KEYWORDS_OF_BUTTONS[facts.how])
        else:
            action = PersonAction(ActionKind.VISIT, event, "Launch App", cells=[self._address_cell(url)])
        self._transcript.end_last(None)
        self._transcript.add(action)
