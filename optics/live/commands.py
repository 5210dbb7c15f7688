"""The slash commands of `optics live`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from optics.agent.screen_listing import ScreenListing
from optics.errors import Code, OpticsError
from optics.keywords.registry import find_keyword
from optics.live.picking import pick
from optics.live.saving import save
from optics.live.session import LiveSession
from optics.locator import parse_locator
from optics.project.model import Step
from optics.project.steps import join_step, split_cells
from optics.report.console import display_path
from optics.screen import Node
from optics.words import fold, plural, shorten


@dataclass(frozen=True)
class CommandHelp:
    arguments: str
    purpose: str


class _ListedElement(NamedTuple):
    reference: str  # Such as `e3`.
    description: str
    locator: str


COMMANDS = {
    "elements": CommandHelp("[WORDS]", "List the screen. Use a row, such as e3, in a step"),
    "pick": CommandHelp("[NAME]", "Click an element in the browser's window, and name it"),
    "name": CommandHelp("NAME ROW|LOCATOR", "Name an element, to use as ${NAME}"),
    "run": CommandHelp("TEST|MODULE", "Play a test or a module, and carry on from there"),
    "ai": CommandHelp("[SENTENCE]", "Have a model do it. Ctrl-N switches to plain English"),
    "steps": CommandHelp("", "Show the steps that are kept"),
    "undo": CommandHelp("[COUNT]", "Forget the last step. The app stays as it is"),
    "clear": CommandHelp("", "Forget all unsaved steps"),
    "replay": CommandHelp("", "Run the kept steps again, from a fresh start"),
    "save": CommandHelp("TEST [MODULE]", "Write the kept steps into the project"),
    "screenshot": CommandHelp("", "Save a picture of the screen"),
    "retry": CommandHelp("", "Under --debug: read the files again, and run the failed step again"),
    "continue": CommandHelp("", "Under --debug: go on after the failed step"),
    "help": CommandHelp("[KEYWORD]", "Show this, or explain a keyword"),
    "quit": CommandHelp("", "Leave. Ctrl-D does too"),
}


def commands_of(live: LiveSession) -> dict[str, CommandHelp]:
    unfit = ("replay",) if live.pause else ("retry", "continue")
    return {name: usage for name, usage in COMMANDS.items() if name not in unfit}


def as_cell(text: str) -> str:
    """Return the text as it must be typed to be one parameter, with quotes if it needs them."""
    return join_step("", ["${x}", text]).removeprefix(" ${x} ")


def _usage_error(command: str, fix: str = "") -> OpticsError:
    return OpticsError(Code.BAD_PARAMETER, f"write it as /{command} {COMMANDS[command].arguments}.{fix}")


def _kind_of(node: Node) -> str:
    if node.role:
        return node.role
    return "control" if node.is_control else "text"


class Commands:
    """A method for each command, which the shell finds by its name. Each returns whether it did what was asked."""

    def __init__(self, live: LiveSession, confirm: Callable[[str], bool], ask: Callable[[str, str], str]) -> None:
        self._live = live
        self._view = live.view
        self._session = live.session
        self._confirm = confirm
        self._ask = ask

    def elements(self, words: str) -> bool:
        self._view.busy("Reading the screen")
        listing = self._live.element_refs.read(words)
        elements = self._matching_elements(listing, words)
        for element in elements:
            self._view.say((f"{element.reference:<5}", "bold"), f"{element.description:<32}", (element.locator, "cyan"))
        if not elements and words:
            self._view.say(f"Nothing on the screen says '{words}'.")
        elif not elements:
            self._view.say("The screen is empty.")
        if listing.left_out and not words:
            self._view.say((f"{listing.left_out} more are not listed. /elements WORDS finds them.", "dim"))
        return True

    def _matching_elements(self, listing: ScreenListing, words: str) -> list[_ListedElement]:
        captions = {node.label for node in listing.nodes if node.label}
        elements = []
        for number, node in enumerate(listing.nodes, 1):
            description = f"{_kind_of(node)} {self._session.secrets.mask(node.wording)}"
            is_caption = node.tag == "label" and node.text in captions
            if is_caption or fold(words) not in fold(description):
                continue
            locator = self._live.element_refs.locator_of(node, listing.screen)
            cell = as_cell(locator) if locator else ""
            elements.append(_ListedElement(f"e{number}", shorten(description, 30), cell))
        return elements

    def pick(self, name: str) -> bool:
        picked = pick(self._session.driver, lambda: self._view.say("Click an element in the browser. Escape cancels."))
        if not picked:
            self._view.say("Nothing was picked.")
            return False
        node, screen = picked
        locator = self._live.element_refs.locator_of(node, screen)
        if not locator:
            raise OpticsError(Code.NOT_FOUND, f"no locator finds {node} alone. Give it a test id in the app.")
        suggestion = self._live.name_for(node)
        if not name:
            name = self._ask(f"Name for {as_cell(locator)}", suggestion)
        return self._define(name, locator)

    def name(self, arguments: str) -> bool:
        cells = split_cells(arguments)
        if len(cells) != 2 or not all(cells):
            raise _usage_error("name", " Put quotes around a locator that holds spaces.")
        name, element = cells
        if listed := self._live.element_refs.resolve(element):
            _, locator = listed
        else:
            locator = parse_locator(element).written
        return self._define(name, locator)

    def _define(self, name: str, locator: str) -> bool:
        name = self._live.name_element(name, locator)
        self._live.recording.named.append(name)
        self._live.back_up_recording()
        self._view.say((f"${{{name}}}", "bold"), " is ", (locator, "cyan"))
        return True

    def run(self, name: str) -> bool:
        if not name:
            raise _usage_error("run")
        if name.startswith(("'", '"')):
            name = split_cells(name)[0]
        return self._live.play(name)

    def steps(self, _: str) -> bool:
        recording = self._live.recording
        for number, step in enumerate(recording.steps, 1):
            note = "saved" if number <= recording.saved else step.instruction
            comment = f"  # {note}" if note else ""
            self._view.say((f"{number:>3}  ", "dim"), self._step_line(step), (comment, "dim"))
        for name, locator in recording.elements.items():
            self._view.say(("new  ", "dim"), f"${{{name}}} is ", (locator, "cyan"))
        if not recording.steps:
            self._view.say("No step is kept yet.")
        return True

    def undo(self, count: str) -> bool:
        recording = self._live.recording
        if count and not (count.isdecimal() and len(count) < 6):
            raise _usage_error("undo")
        if not recording.unsaved:
            raise OpticsError(Code.BAD_PARAMETER, "there is no unsaved step to undo.")
        wanted = int(count or 1)
        for _ in range(min(wanted, len(recording.unsaved))):
            self._view.say(("Forgot ", "bold"), self._step_line(recording.steps.pop()))
        recording.module_ends = [end for end in recording.module_ends if end.step_count <= len(recording.steps)]
        self._live.back_up_recording()
        self._view.say(("The app stays as it is. /replay takes it to where the kept steps end.", "dim"))
        return True

    def clear(self, _: str) -> bool:
        unsaved = plural(len(self._live.recording.unsaved), "unsaved step")
        self._live.start_over()
        self._view.say(f"Forgot {unsaved}.")
        self._live.read_project()
        return True

    def replay(self, _: str) -> bool:
        if not self._live.recording.steps:
            return self.steps("")
        return self._live.replay()

    def save(self, arguments: str) -> bool:
        names = [name.strip() for name in split_cells(arguments)]
        if len(names) not in (1, 2) or not all(names):
            raise _usage_error("save", ' Put quotes around a name that holds spaces: /save "Sign in" "Log in"')
        return save(self._live, names[0], names[-1], self._confirm)

    def screenshot(self, _: str) -> bool:
        picture = self._session.screenshots.take()
        name = self._live.step_runner.artifacts.keep("screenshots", "live", ".png", picture)
        if name:
            self._view.say(f"Saved {display_path(self._session.run_context.output_folder / name)}")
        return name is not None

    def help(self, topic: str) -> bool:
        if topic and topic.removeprefix("/") not in COMMANDS:
            keyword = find_keyword(topic)
            self._view.say((keyword.name, "bold"), *(f" {parameter}" for parameter in keyword.parameters))
            for paragraph in keyword.description.split("\n\n"):
                self._view.say(" ".join(paragraph.split()), indent=2)
            return True
        self._view.say("Type a step, with quotes around a value that holds spaces. Tab completes.")
        self._view.say(("Launch App example.com     Enter Text Email ana@shop.test", "cyan"), indent=2)
        self._view.say(('Press Element "Sign in"    Assert Presence "Welcome back"', "cyan"), indent=2)
        for name, usage in commands_of(self._live).items():
            command = f"/{name} {usage.arguments}"
            self._view.say((f"{command:<24}", "bold"), usage.purpose)
        return True

    def _step_line(self, step: Step) -> str:
        return self._session.secrets.mask(join_step(step.keyword, step.cells))
