"""The slash commands. Each returns whether it did what was asked."""

from collections.abc import Callable
from dataclasses import dataclass

from optics.errors import Code, OpticsError
from optics.keywords.registry import find_keyword
from optics.live.picking import pick
from optics.live.saving import save
from optics.live.session import LiveSession
from optics.locator import parse_locator
from optics.project.model import Step
from optics.project.steps import join_step, split_cells
from optics.report.console import nearby
from optics.words import fold, plural, shorten


@dataclass(frozen=True)
class CommandHelp:
    arguments: str
    purpose: str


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
    "help": CommandHelp("[KEYWORD]", "Show this, or explain a keyword"),
    "quit": CommandHelp("", "Leave. Ctrl-D does too"),
}


def as_cell(text: str) -> str:
    """The text as it must be typed to be one parameter."""
    return join_step("", ["${x}", text]).removeprefix(" ${x} ")


def _misuse(command: str, fix: str = "") -> OpticsError:
    return OpticsError(Code.BAD_PARAMETER, f"write it as /{command} {COMMANDS[command].arguments}.{fix}")


class Commands:
    def __init__(self, live: LiveSession, confirm: Callable[[str], bool], ask: Callable[[str, str], str]) -> None:
        self._live, self._view, self._session = live, live.view, live.session
        self._confirm, self._ask = confirm, ask

    def elements(self, words: str) -> bool:
        self._view.busy("Reading the screen")
        listing = self._live.rows.read(words)
        rows, captions = [], {node.label for node in listing.nodes if node.label}
        for number, node in enumerate(listing.nodes, 1):
            wording = self._session.secrets.mask(node.wording)
            kind = node.role or ("control" if node.is_control else "text")
            is_caption = node.tag == "label" and node.text in captions
            if fold(words) in fold(f"{kind} {wording}") and not is_caption:
                locator = self._live.rows.locator_of(node, listing.screen)
                rows.append((f"e{number}", shorten(f"{kind} {wording}", 30), as_cell(locator) if locator else ""))
        for row, said, locator in rows:
            self._view.say((f"{row:<5}", "bold"), f"{said:<32}", (locator, "cyan"))
        if not rows:
            self._view.say(f"Nothing on the screen says '{words}'." if words else "The screen is empty.")
        if listing.left_out and not words:
            self._view.say((f"{listing.left_out} more are not listed. /elements WORDS finds them.", "dim"))
        return True

    def pick(self, name: str) -> bool:
        picked = pick(self._session.driver, lambda: self._view.say("Click an element in the browser. Escape cancels."))
        if not picked:
            self._view.say("Nothing was picked.")
            return False
        locator = self._live.rows.locator_of(*picked)
        if not locator:
            raise OpticsError(Code.NOT_FOUND, f"no locator finds {picked[0]} alone. Give it a test id in the app.")
        suggestion = self._live.name_for(picked[0])
        return self._define(name or self._ask(f"Name for {as_cell(locator)}", suggestion), locator)

    def name(self, arguments: str) -> bool:
        cells = split_cells(arguments)
        if len(cells) != 2 or not all(cells):
            raise _misuse("name", " Put quotes around a locator that holds spaces.")
        row = self._live.rows.resolve(cells[1])
        return self._define(cells[0], row[1] if row else parse_locator(cells[1]).written)

    def _define(self, name: str, locator: str) -> bool:
        name = self._live.name_element(name, locator)
        self._live.recording.named.append(name)
        self._live.keep_draft()
        self._view.say((f"${{{name}}}", "bold"), " is ", (locator, "cyan"))
        return True

    def run(self, name: str) -> bool:
        if not name:
            raise _misuse("run")
        return self._live.play(split_cells(name)[0] if name[0] in "'\"" else name)

    def steps(self, _: str) -> bool:
        recording = self._live.recording
        for number, step in enumerate(recording.steps, 1):
            aside = "saved" if number <= recording.saved else step.instruction
            self._view.say((f"{number:>3}  ", "dim"), self._line(step), (f"  # {aside}" * bool(aside), "dim"))
        for name, locator in recording.elements.items():
            self._view.say(("new  ", "dim"), f"${{{name}}} is ", (locator, "cyan"))
        if not recording.steps:
            self._view.say("No step is kept yet.")
        return True

    def undo(self, count: str) -> bool:
        recording = self._live.recording
        if count and not (count.isdecimal() and len(count) < 6):
            raise _misuse("undo")
        if not recording.unsaved:
            raise OpticsError(Code.BAD_PARAMETER, "there is no unsaved step to undo.")
        for _ in range(min(int(count or 1), len(recording.unsaved))):
            self._view.say(("Forgot ", "bold"), self._line(recording.steps.pop()))
        self._live.keep_draft()
        self._view.say(("The app stays as it is. /replay takes it to where the kept steps end.", "dim"))
        return True

    def clear(self, _: str) -> bool:
        unsaved = plural(len(self._live.recording.unsaved), "unsaved step")
        self._live.start_over()
        self._view.say(f"Forgot {unsaved}.")
        self._live.read_project()
        return True

    def replay(self, _: str) -> bool:
        return self._live.replay() if self._live.recording.steps else self.steps("")

    def save(self, arguments: str) -> bool:
        names = [name.strip() for name in split_cells(arguments)]
        if len(names) not in (1, 2) or not all(names):
            raise _misuse("save", ' Put quotes around a name that holds spaces: /save "Sign in" "Log in"')
        return save(self._live, names[0], names[-1], self._confirm)

    def screenshot(self, _: str) -> bool:
        name = self._live.step_runner.artifacts.keep("screenshots", "live", ".png", self._session.screenshots.take())
        if name:
            self._view.say(f"Saved {nearby(self._session.run_context.output_folder / name)}")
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
        for name, usage in COMMANDS.items():
            self._view.say((f"{f'/{name} {usage.arguments}':<24}", "bold"), usage.purpose)
        return True

    def _line(self, step: Step) -> str:
        return self._session.secrets.mask(join_step(step.keyword, step.cells))
