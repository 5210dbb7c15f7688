"""Keeps what a release stores, as a folder that test_stored.py opens with every later Optics.

    PYTHONPATH=tests python -m released.freeze path/to/the/release/bin/optics NAME

The release needs its `llm` extra. Never edit a frozen folder, or make it again with another release.
"""

import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import rig.project
from released.shop import ADDRESS_VARIABLE, Shop
from rig.authoring import ByObjective
from rig.model import ScriptedModel, press
from rig.project import Project

HERE = Path(__file__).parent
NEUTRAL_FOLDER = "/srv/frozen"
# Under its own name, the file with which `.optics/local/` ignores itself would keep that folder out of git.
IGNORE_FILE, IGNORE_FILE_FROZEN = "project/.optics/local/.gitignore", "project/.optics/local/gitignore"
TESTS = {
    "Browse": ["Press Element | ${browse}", "Assert Presence | Catalogue | 5"],
    "Basket": ["Press Element | ${basket}", "Assert Presence | Two items | 5"],
    "Help": ["Press Element | ${help}", "Assert Presence | Questions | 5"],
    "Theme": ["Press Element | Dark theme", "Assert Presence | Lights out | 5"],
    "Gift": ["Press Element | Gift wrap", "Assert Presence | Wrapped | 5"],
    "Track": ["Press Element | Parcels", "Assert Presence | On its way | 5"],
}
NEW_FLOWS = {"Theme": ("Appearance", "Dark theme"), "Gift": ("Extras", "Gift wrap"), "Track": ("Account", "Parcels")}


def use(project, shop, model):
    """Take a project through everything that stores a file."""
    ByObjective(model, {test: [press(menu, False), press(name)] for test, (menu, name) in NEW_FLOWS.items()})
    project.use_model(model, capabilities={"viewport": {"width": 320, "height": 360}}, monitor={"keep_runs": 10})
    opening = [f"Read Data | ${{shop}} | ENV:{ADDRESS_VARIABLE}", "Launch App | ${shop}"]
    elements = {name: f"css=#{name}" for name in ("browse", "basket", "help")}
    project.write_tests({"Setup": opening, **TESTS}, **elements)

    shop.open_to(project, edition=1)
    project.execute()

    shop.open_to(project, edition=2)
    project.execute("--strategy", "adaptive_heal")
    project.optics("heals", "reject", "basket")
    project.optics("versions", "approve", "Theme")
    project.optics("generate", "--framework", "pytest")
    project.optics("generate", "--framework", "robot")
    project.optics("monitor", exits=1)


def run_shards(project, shop, folder):
    """Each in a checkout of its own, so that the project does not know what they learned."""
    shop.open_to(project, edition=3)
    for number in (1, 2):
        checkout = Project(folder / f"checkout{number}")
        shutil.copytree(project.folder, checkout.folder, dirs_exist_ok=True)
        checkout.env = project.env
        flags = ["--shard", f"{number}/2", "--output", folder / f"shards/{number}", "--strategy", "adaptive_heal"]
        checkout.execute(*flags, "--include", "Help", "--include", "Track")


def keep_listings(project, folder):
    """What the release itself said of its files."""
    folder.mkdir()
    for command in (["heals", "list"], ["versions", "list"], ["history"]):
        (folder / f"{command[0]}.json").write_text(project.optics(*command, "--json").stdout, encoding="utf-8")


def hide_folder(folder, frozen):
    """Results and history name the folder that they were made in."""
    with closing(sqlite3.connect(frozen / "project/.optics/local/history.sqlite", isolation_level=None)) as history:
        history.execute("UPDATE runs SET folder = replace(folder, ?, ?)", (str(folder), NEUTRAL_FOLDER))
        history.execute("VACUUM")
    for path in frozen.rglob("*"):
        if path.suffix in (".json", ".html", ".xml"):
            path.write_bytes(path.read_bytes().replace(bytes(folder), NEUTRAL_FOLDER.encode()))


def freeze(frozen):
    frozen.mkdir()
    shop = Shop()
    with tempfile.TemporaryDirectory() as temporary, ScriptedModel() as model:
        folder = Path(temporary).resolve()
        project = Project(folder / "project")
        use(project, shop, model)
        run_shards(project, shop, folder)
        keep_listings(project, folder / "listings")
        for name in ("project", "shards", "listings"):
            shutil.copytree(folder / name, frozen / name)
    shop.stop()
    hide_folder(folder, frozen)
    (frozen / IGNORE_FILE).rename(frozen / IGNORE_FILE_FROZEN)


def thaw(frozen, folder):
    """Put a copy into `folder`, as the release left it."""
    shutil.copytree(frozen, folder, dirs_exist_ok=True)
    (folder / IGNORE_FILE_FROZEN).rename(folder / IGNORE_FILE)


if __name__ == "__main__":
    command, name = sys.argv[1:]
    rig.project.OPTICS = str(Path(command).resolve())
    freeze(HERE / "frozen" / name)
