"""Loading the keywords of a project's `keyword_files`, and those that installed packages offer."""

import importlib.machinery
import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from optics import lexicon
from optics.errors import Code, Interrupted, OpticsError, Problem, Source
from optics.keyword_mark import MARKED_VARIABLE, NAME_ATTRIBUTE
from optics.keywords.declaration import Group, Keyword
from optics.keywords.own import OwnKeyword, declare
from optics.keywords.registry import built_in_keywords, use_keywords
from optics.project.encoding import digest
from optics.project.load import load_project
from optics.project.missing_files import fix_for_missing
from optics.project.model import Project
from optics.secrets import Secrets

ENTRY_POINTS = "optics.keywords"

_modules: dict[tuple[Path, bytes], ModuleType] = {}  # By file and content, so that a file runs once until it changes.


def load_with_keywords(
    root: Path, flags: Mapping[str, Any] | None = None, *, need_config: bool = True, environment: str | None = None
) -> Project:
    """Load a project, and from now on use its keywords."""
    return load_project(root, use_keywords_of, flags or {}, need_config=need_config, environment=environment)


def use_keywords_of(project: Project) -> Mapping[str, Keyword]:
    """Make `keywords()` those of the project, and return them. Mistakes are added to its problems."""
    known = dict(built_in_keywords())
    problems = []
    for entry in entry_points(group=ENTRY_POINTS):
        # A damaged package must not stop the projects that do not use it.
        problems += [replace(each, warning=True) for each in _add_keywords(known, entry.load, entry.value)]
    for written in project.settings.keyword_files:
        name = written.replace("\\", "/")
        path = project.root / Path(name).expanduser()
        if os.path.isfile(path) and path.suffix == ".py":  # noqa: PTH113 - Path.is_file raises for too long a name.
            problems += _add_keywords(known, partial(_import, path), name)
        else:
            problems.append(_no_such_file(name, path, project))
    if problems:
        secrets = Secrets(project.secrets)
        project.problems += [replace(each, message=secrets.mask(each.message)) for each in problems]
    use_keywords(known)
    return known


def _add_keywords(known: dict[str, Keyword], load: Callable[..., Any], file: str) -> list[Problem]:
    try:
        loaded = load()
    except (Interrupted, KeyboardInterrupt):
        raise
    except BaseException as error:  # noqa: BLE001 - The outer edge of the user's code, which may even call `sys.exit`.
        return [_import_problem(error, file)]
    functions = list({id(each): each for each in _marked_in(loaded)}.values())
    if not functions:
        message = "it has no keywords. Put @keyword, from optics, above each function that is one."
        return [Problem(message, Source(file), warning=True)]
    problems: list[Problem] = []
    for function in functions:
        try:
            declared = declare(function, file)
            _add(known, declared)
            problems += _unheard_verdict(declared)
        except OpticsError as error:
            problems.append(Problem(error.message, error.source, error.code))
    return list(dict.fromkeys(problems))


def _unheard_verdict(keyword: OwnKeyword) -> Iterator[Problem]:
    sounds_like_check = keyword.slug.split("_")[0] in lexicon.CHECKING_VERBS
    if sounds_like_check and keyword.group is not Group.CHECK and keyword.returns_a_value:
        message = f"{keyword.name} is no check, so it passes whatever it returns. Begin its name with assert_."
        yield Problem(message, keyword.source, warning=True)


def _marked_in(loaded: Any) -> Iterator[Callable[..., Any]]:
    """A module's keywords, with those that it imports. An entry point may also name one function."""
    members = list(vars(loaded).values()) if inspect.ismodule(loaded) else [loaded]
    # Not `hasattr`, to which a mock or a lazy proxy would say yes.
    yield from (each for each in members if NAME_ATTRIBUTE in getattr(each, "__dict__", ()))
    # After those, which are as any further decorator has left them.
    yield from getattr(loaded, MARKED_VARIABLE, ())


def _add(known: dict[str, Keyword], new: OwnKeyword) -> None:
    old = known.setdefault(new.slug, new)
    if old is new:
        return
    if not isinstance(old, OwnKeyword):
        raise OpticsError(Code.BAD_PARAMETER, f"Optics has a keyword {old.name} already. Rename this one.", new.source)
    # One file may import a keyword of another.
    if _place_of(old) != _place_of(new):
        message = f"the keyword {new.name} is also defined at {old.source}. Rename one."
        raise OpticsError(Code.BAD_PARAMETER, message, new.source)


def _place_of(keyword: OwnKeyword) -> tuple[str, int]:
    code = inspect.unwrap(keyword.function).__code__
    return code.co_filename, code.co_firstlineno


class _AssertKeepingLoader(importlib.machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Under PYTHONOPTIMIZE Python would drop the `assert` lines, and every check would pass."""
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True, optimize=0)


def _import(path: Path) -> ModuleType:
    key = (path, path.read_bytes())
    if key not in _modules:
        # Its own name could hide another module, as `calendar.py` would.
        name = f"optics_keywords_{digest(os.fsencode(path))[:8]}"
        loader = _AssertKeepingLoader(name, str(path))
        spec = importlib.machinery.ModuleSpec(name, loader, origin=str(path))
        spec.has_location = True
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        # It may import the files beside it.
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        loader.exec_module(module)
        _modules[key] = module
    return _modules[key]


def _import_problem(error: BaseException, file: str) -> Problem:
    name = Path(file).name
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).name == name]
    cause = f"{type(error).__name__}: {error}"
    fix = "Mend that line."
    if isinstance(error, SyntaxError) and Path(error.filename or "").name == name:
        lines.append(error.lineno)
        cause = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ModuleNotFoundError):
        fix = f"Install it for the Python that runs Optics, {sys.executable}."
    source = Source(file, (lines[-1] or 0) if lines else 0)
    return Problem(f"this keyword file does not import ({cause}). {fix}", source)


def _no_such_file(name: str, path: Path, project: Project) -> Problem:
    message = f"keyword_files: there is no Python file '{name}'.{fix_for_missing(path, '.py')}"
    return Problem(message, Source(project.config_file) if project.config_file else None, Code.MISSING)
