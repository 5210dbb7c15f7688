"""A project in a temporary folder, run through the real command."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

OPTICS = str(Path(sys.executable).with_name("optics"))
_OUTSIDE_SETTINGS = ("GEMINI_", "GOOGLE_", "OPENAI_", "OPTICS_", "GITHUB_")


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def printed(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


class Project:
    """A step is written `Keyword | first | second`, or as a list of cells, and may end in `# its instruction`."""

    def __init__(self, folder):
        self.folder = folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.output = folder / "execution_output"
        self.model = None
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_OUTSIDE_SETTINGS)}
        self.env |= {"XDG_CONFIG_HOME": str(folder.parent / "user-config"), "COLUMNS": "200"}
        self.configure()

    def configure(self, *, wait=0.5, capabilities=None, **settings):
        """Write config.yaml anew. `wait` is the element timeout in seconds."""
        browser = {"capabilities": {"element_timeout_ms": wait * 1000, **(capabilities or {})}}
        # What the pages of `rig.site` tell the test is no effect of a step.
        config = {"driver_sources": [{"playwright": browser}], "ignore_requests": ["*/told"], **settings}
        self.write("config.yaml", yaml.safe_dump(config))

    def use_model(self, model, **settings):
        """Configure the real Gemini client to talk to a ScriptedModel."""
        self.model = model
        self.env |= {"GEMINI_API_KEY": "key-for-the-script", "GOOGLE_GEMINI_BASE_URL": model.url}
        self.configure(**{"llm_models": [{"gemini": {"capabilities": {"timeout": 20}}}], **settings})

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def write_tests(self, tests, modules=None, **elements):
        """Each test is a list of steps, which become a module of the same name."""
        self.write_suite({name: [name] for name in tests}, {**tests, **(modules or {})}, **elements)

    def write_suite(self, tests, modules, **elements):
        """Each test is a list of module names, or of (module, objective) pairs."""
        rows = [[test, *([row] if isinstance(row, str) else row)] for test, rows in tests.items() for row in rows]
        self._table("test_cases.csv", ["test_case", "test_step", "objective"], rows)
        steps = [(name, *_cells(step)) for name, steps in modules.items() for step in steps]
        width = max([2, *(len(cells) for _, cells, _ in steps)])
        header = ["module_name", "module_step", *(f"param_{number}" for number in range(1, width)), "instruction"]
        self._table("modules.csv", header, [[name, *_padded(cells, width), said] for name, cells, said in steps])
        values = {name: [value] if isinstance(value, str) else value for name, value in elements.items()}
        self._table("elements.csv", ["Element_Name", "Element_ID"], [[n, v] for n in values for v in values[n]])

    def _table(self, name, header, rows):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *(_padded(row, len(header)) for row in rows)])

    def start(self, *arguments, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([OPTICS, *map(str, arguments)], cwd=self.folder, env=self.env, **streams | options)

    def optics(self, *arguments, exits=0, within=300):
        """Run a command and check its exit code, unless `exits` is None."""
        with self.start(*arguments) as process:
            try:
                outcome = Outcome(0, *process.communicate(timeout=within))
            finally:
                process.kill()
        outcome.code = process.returncode
        assert "Traceback (most recent call last)" not in outcome.printed, outcome.printed
        assert exits in (None, outcome.code), outcome.printed
        return outcome

    def execute(self, *arguments, exits=0, within=300):
        return self.optics("execute", *arguments, exits=exits, within=within)

    @property
    def results(self):
        return json.loads((self.output / "results.json").read_text(encoding="utf-8"))

    @property
    def tests(self):
        return {test["name"]: test for test in self.results["tests"]}

    @property
    def heals(self):
        return [step["heal"] for test in self.results["tests"] for step in test["steps"] if step["healed"]]

    def files(self, *folders):
        """The bytes of every file in these folders, or of the user's own files when none is named."""
        found = (
            [path for name in folders for path in (self.folder / name).rglob("*")] if folders else self.folder.iterdir()
        )
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in found if path.is_file()}


def _cells(step):
    if not isinstance(step, str):
        return list(step), ""
    written, _, instruction = step.partition(" # ")
    return [cell.strip() for cell in written.split(" | ")], instruction


def _padded(row, width):
    return [*row, *[""] * (width - len(row))]
