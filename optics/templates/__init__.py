"""The projects that `optics init` makes.

A template is a list of parts, which are the folders here. Files of one name in several parts are joined in order.
Names end in `.in` where Optics or git would otherwise take the file for one of this repository's own.
"""

from pathlib import Path

from optics.errors import Code, OpticsError
from optics.words import did_you_mean

TEMPLATES = {
    "web": ("playwright", "page", "csv", "shared"),
    "web-yaml": ("playwright", "page", "yaml", "shared"),
    "android": ("android", "shared"),
    "ios": ("ios", "shared"),
    "selenium": ("selenium", "page", "csv", "shared"),
}
_ALIASES = {"web-csv": "web", "csv": "web", "playwright": "web", "default": "web", "yaml": "web-yaml"}


def template_named(typed: str) -> str:
    """Return the key in `TEMPLATES` for a name or an alias that the user typed. Raises for an unknown one."""
    name = typed.strip().lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name not in TEMPLATES:
        message = f"Unknown template '{typed}'.{did_you_mean(name, TEMPLATES)} There are: {', '.join(TEMPLATES)}."
        raise OpticsError(Code.BAD_PARAMETER, message)
    return name


def files_of(template: str) -> dict[str, bytes]:
    """Each file's content, by its path in the new project."""
    files: dict[str, bytes] = {}
    for part in TEMPLATES[template]:
        folder = Path(__file__).parent / part
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            name = path.relative_to(folder).as_posix().removesuffix(".in")
            files[name] = files.get(name, b"") + path.read_bytes()
    return files
