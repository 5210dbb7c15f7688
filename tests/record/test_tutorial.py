"""docs/tutorial.md, followed block by block. With TUTORIAL_PICTURES=1 its pictures are taken anew."""

import os
import re
import shlex
import signal
from pathlib import Path

import yaml
from rig.person import Person, centre
from rig.project import Project

from optics.drivers.playwright.browsers import system_browser
from optics.drivers.playwright.launching import LEAN_ARGUMENTS

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Reader:
    def __init__(self, playwright, folder):
        self.playwright = playwright
        self.project = Project(folder)
        (folder / "config.yaml").unlink()
        # A browser that only says that it has opened the page.
        self.project.env["BROWSER"] = "true"
        self.printed = ""
        self.commands = []

    def sh(self, block):
        self.printed = ""
        for line in block.splitlines():
            program, *arguments = shlex.split(line)
            if program == "cd":
                self.project.folder /= arguments[0]
                continue
            self.commands.append(arguments[0])
            with_a_page = {"record": self.record, "review": self.review, "report": self.report}
            self.printed += with_a_page.get(arguments[0], self.run)(*arguments)

    def run(self, *arguments):
        outcome = self.project.optics(*arguments, exits=None)
        assert outcome.code == int("FAIL" in outcome.printed), outcome.printed
        return outcome.printed

    def text(self, block):
        assert [line for line in block.splitlines() if line not in self.printed] == [], self.printed

    def csv(self, block):
        rows = (self.project.folder / "modules.csv").read_text(encoding="utf-8").splitlines()
        assert block in "".join(f"{row.rstrip(',')}\n" for row in rows)

    def diff(self, block):
        old, new = (line[1:] for line in block.splitlines())
        page = (self.project.folder / "app/index.html").read_text(encoding="utf-8")
        assert page.count(old) == 1
        self.project.write("app/index.html", page.replace(old, new))

    def yaml(self, block):
        [job] = yaml.safe_load(block)["jobs"].values()
        _install, test = (step["run"] for step in job["steps"] if "run" in step)
        self.sh(test)
        self.text("4 passed")
        assert (self.project.folder / job["steps"][-1]["with"]["path"] / "junit_output.xml").is_file()

    def record(self, _, *arguments):
        config = (self.project.folder / "config.yaml").read_text(encoding="utf-8")
        with Person(self.playwright, self.project, *arguments) as person:
            person.type("Buy milk", into="New task")
            person.click("Add task")
            person.use_bar("Add check")
            person.see("Click what the test should check")
            count = centre(person.page.get_by_text("1 task left"))
            person.page.mouse.move(*count)
            take_picture(person.page, "record", clip={"x": 240, "y": 30, "width": 800, "height": 770})
            person.page.mouse.click(*count)
            printed = person.save(button="Replay and save").printed
        self.project.write("config.yaml", config)
        assert "The replay passed" in printed
        return printed

    def report(self, *arguments):
        printed = self.run(*arguments)
        with self.browser() as browser:
            page = browser.new_page(viewport={"width": 1000, "height": 760})
            page.goto((self.project.folder / "execution_output/report.html").as_uri())
            assert "by healing" in page.locator("h1").inner_text()
            take_picture(page, "report")
        return printed

    def review(self, *arguments):
        with self.project.start(*arguments) as process, self.browser() as browser:
            try:
                address = (process.stdout.readline() + process.stdout.readline()).split()[-1]
                page = browser.new_page(viewport={"width": 1000, "height": 760})
                page.goto(address)
                page.get_by_text("Buy milk,Press Element,Create").wait_for()
                take_picture(page, "review")
                page.get_by_role("button", name="Apply").click()
                page.get_by_role("status").get_by_text("modules.csv").wait_for()
            finally:
                process.send_signal(signal.SIGINT)
            return process.communicate()[0]

    def browser(self):
        return self.playwright.chromium.launch(executable_path=system_browser(), args=LEAN_ARGUMENTS)


def take_picture(page, name, **options):
    if os.environ.get("TUTORIAL_PICTURES"):
        page.screenshot(path=DOCS / f"images/tutorial-{name}.png", **options)


def test_the_tutorial_does_what_it_says(playwright, tmp_path):
    reader = Reader(playwright, tmp_path / "home")
    for language, block in BLOCK.findall((DOCS / "tutorial.md").read_text(encoding="utf-8")):
        getattr(reader, language)(block)
    assert reader.commands == ["init", "execute", "record", "execute", "report", "review", "execute", "execute"]
