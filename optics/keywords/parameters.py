"""The types that a keyword's parameters can have, and how a cell is read as each."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from optics.drivers.keys import parse_key
from optics.errors import Code, OpticsError
from optics.keywords.targets import read_target, read_targets
from optics.locate.query import WHOLE_SCREEN, Area, Interaction, Query, Target
from optics.variables import EMPTY, Variables, whole_name
from optics.words import did_you_mean, slug

LONGEST_WAIT = 86_400


@dataclass(frozen=True, eq=False)
class CellType:
    label: str
    read: Callable[[str, Variables], Any]
    escapes: bool = True  # False for file paths, in which a backslash is a backslash.
    choices: tuple[str, ...] = ()
    # Whether a model may set a parameter of this type. False if the value could change the action that the safety gate
    # has checked, as an offset does, or keep a step from failing.
    for_models: bool = True
    is_secret: bool = False  # No report shows such a cell, and reading it registers its value.


@dataclass(frozen=True)
class ElementArgument(Target):
    """An element as a keyword receives it: its locators, with what its parameter declares."""

    parameter: str = ""
    interaction: Interaction = Interaction.INSPECT

    def query(self, index: int = 0, area: Area = WHOLE_SCREEN) -> Query:
        return Query(self, self.interaction, index, area)


def _text(cell: str, variables: Variables) -> str:
    return next(iter(variables.expand(cell)), "")


def _path(cell: str, variables: Variables) -> str:
    return next(iter(variables.expand(cell, path=True)), "")


def _name(cell: str, variables: Variables) -> str:
    name = _text(cell, variables).strip()
    if not name:
        raise OpticsError(Code.BAD_PARAMETER, "it is empty.")
    return name


def _as_written(cell: str, _: Variables) -> str:
    return cell


def variable_name(cell: str) -> str:
    """The name of the variable that a step is to set, from `${name}` or `name`."""
    name = whole_name(cell) or cell
    if re.search(r"[${}|]", name) or name == EMPTY:
        raise OpticsError(Code.BAD_PARAMETER, "this is not the name of a variable that can be set. Write ${name}.")
    return name


def number(label: str, lowest: float = -math.inf, highest: float = math.inf, *, whole: bool = False) -> CellType:
    wanted = "a whole number" if whole else "a number"
    if math.isfinite(highest):
        wanted += f" from {lowest:,g} to {highest:,g}"

    def read(cell: str, variables: Variables) -> float:
        text = _text(cell, variables).strip()
        value = _parse_number(text)
        if value is None or not lowest <= value <= highest or (whole and not value.is_integer()):
            raise OpticsError(Code.BAD_PARAMETER, f"'{text}' is not {wanted}.")
        return int(value) if whole else value

    return CellType(label, read)


def _parse_number(text: str) -> float | None:
    # Spreadsheets in many countries save 0.5 as 0,5. Three digits after a comma could be thousands.
    spelled = re.sub(r"^([-+]?\d+),(\d{1,2})$", r"\1.\2", text)
    if re.fullmatch(r"[-+]?(\d{1,12}(\.\d*)?|\.\d+)", spelled):
        return float(spelled)
    return None


def choice(*choices: str) -> CellType:
    def read(cell: str, variables: Variables) -> str:
        text = _text(cell, variables)
        if slug(text) not in choices:
            message = f"'{text}' is not one of {', '.join(choices)}.{did_you_mean(text, choices)}"
            raise OpticsError(Code.BAD_PARAMETER, message)
        return slug(text)

    return CellType(" | ".join(choices), read, choices=choices)


def _flag(cell: str, variables: Variables) -> bool:
    text = _text(cell, variables)
    answers = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    if slug(text) not in answers:
        raise OpticsError(Code.BAD_PARAMETER, f"'{text}' is not true or false.")
    return answers[slug(text)]


TEXT = CellType("text", _text)
TYPED = CellType("text", _text)
ALTERNATIVES = CellType("text", lambda cell, variables: variables.expand(cell))
ELEMENT = CellType("element", read_target)
ELEMENTS = CellType("elements", read_targets)
FILE = CellType("file", _path, escapes=False)
ADDRESS = CellType("address", lambda cell, variables: variables.expand(cell, path=True), escapes=False)
MODULE = CellType("module", _text)
VARIABLE = CellType("variable", lambda cell, _: variable_name(cell))
API = CellType("text", _text)  # The name of a call in the project's `api` block.
SAVED_SESSION = CellType("text", _name)
LOADED_SESSION = CellType("text", _name)
# Cells of these four types reach the keyword as written. It fills in the variables so that no value is read as code.
SCRIPT = CellType("text", _as_written)
LOOP_VALUES = CellType("text", _as_written)
CONDITIONS = CellType("text", _as_written)
DATA_QUERY = CellType("text", _as_written)
KEY = CellType("key", lambda cell, variables: parse_key(_text(cell, variables)))
FLAG = CellType("true | false", _flag, choices=("true", "false"), for_models=False)
PERCENT = number("percent", 0, 100)
SECONDS = number("seconds", 0, LONGEST_WAIT)
REPEAT = replace(number("integer", 1, 1000, whole=True), for_models=False)
OFFSET = replace(number("pixels", -100_000, 100_000), for_models=False)

# An element's annotation says what the keyword does with it. That decides how it is found, healed and guarded.
ElementToPress = Annotated[ElementArgument, ELEMENT, Interaction.PRESS]
ElementToToggle = Annotated[ElementArgument, ELEMENT, Interaction.TOGGLE]
ElementToHover = Annotated[ElementArgument, ELEMENT, Interaction.HOVER]
ElementToScroll = Annotated[ElementArgument, ELEMENT, Interaction.SCROLL]
ElementToRead = Annotated[ElementArgument, ELEMENT, Interaction.READ]
TextField = Annotated[ElementArgument, ELEMENT, Interaction.TYPE]
Dropdown = Annotated[ElementArgument, ELEMENT, Interaction.SELECT]
FileInput = Annotated[ElementArgument, ELEMENT, Interaction.UPLOAD]
AreaToScroll = Annotated[ElementArgument | None, ELEMENT, Interaction.SCROLL]
# It is found where it lies, since scrolling to it would take the dragged element from under the pointer.
DropTarget = Annotated[ElementArgument, ELEMENT, Interaction.SCROLL]
# Elements that the keyword only looks for, and that may be absent.
Element = Annotated[ElementArgument, ELEMENT, Interaction.INSPECT]
Elements = Annotated[list[Target], ELEMENTS, Interaction.INSPECT]  # Written `a|b`.

Typed = Annotated[str, TYPED]  # May be a password, so it is hidden until its field is known.
Alternatives = Annotated[list[str], ALTERNATIVES]  # All of a variable's values, any of which will do.
Addresses = Annotated[list[str] | None, ADDRESS]
FilePath = Annotated[str, FILE]
ModuleName = Annotated[str, MODULE]
VariableName = Annotated[str, VARIABLE]  # A variable that the keyword sets.
UserName = Annotated[str, CellType("text", _name)]
SavedSessionName = Annotated[str, SAVED_SESSION]
LoadedSession = Annotated[str, LOADED_SESSION]
KeyName = Annotated[str, KEY]
Seconds = Annotated[float, SECONDS]
Percent = Annotated[float, PERCENT]
Pixels = Annotated[float, number("pixels", 0, 100_000)]
Offset = Annotated[float, OFFSET]
Index = Annotated[int, number("integer", 0, 100_000, whole=True)]
Repeat = Annotated[int, REPEAT]
