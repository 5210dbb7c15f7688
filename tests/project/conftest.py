import os
import textwrap
from unittest import mock

import pytest

from optics.project.edits import Edits
from optics.project.load import load_project

KEYWORDS = (
    "press_element",
    "enter_text",
    "enter_text_direct",
    "assert_presence",
    "assert_text",
    "launch_app",
    "sleep",
    "scroll",
    "scroll_from_element",
)


class Folder:
    """A project on disk, read back as plain lists."""

    keywords = KEYWORDS

    def __init__(self, root):
        self.root = root

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.root / name).read_bytes()

    def load(self, flags=None, need_config=False):
        return load_project(self.root, KEYWORDS, flags or {}, need_config=need_config)

    def clean(self):
        project = self.load()
        assert project.problems == []
        return project

    def errors(self, **options):
        return [str(problem) for problem in self.load(**options).problems if not problem.warning]

    def warnings(self):
        return [str(problem) for problem in self.load().problems if problem.warning]

    def steps(self, module):
        return [(step.keyword, *step.cells) for step in self.clean().modules[module].steps]

    def elements(self):
        return {name: [value.text for value in values] for name, values in self.clean().elements.items()}

    def edits(self):
        return Edits(self.load(), KEYWORDS)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "org.yaml").write_text("")
    (tmp_path / "project").mkdir()
    with mock.patch.dict(os.environ, {"OPTICS_ORG_CONFIG": str(tmp_path / "org.yaml")}):
        yield Folder(tmp_path / "project")
