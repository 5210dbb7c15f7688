"""A real upgrade: paths that were recorded on Django 2.2's admin, run on 5.2's with no model."""

import subprocess
import sys
from pathlib import Path

import pytest
from rig.django_site import PASSWORD, USERNAME, DjangoSite

pytestmark = pytest.mark.slow

RECORDED = {
    "username": "/html/body/div/div[2]/div/form/div[1]/input",
    "password": "/html/body/div/div[2]/div/form/div[2]/input[1]",
    "log_in": "/html/body/div/div[2]/div/form/div[3]/input",
    "add_book": "/html/body/div/div[2]/div[1]/div[2]/table/tbody/tr[2]/td[1]/a",
    "title": "/html/body/div[1]/div[3]/div/form/div/fieldset/div[1]/div/input",
    "author": "/html/body/div[1]/div[3]/div/form/div/fieldset/div[2]/div/div/select",
    "genre": "/html/body/div[1]/div[3]/div/form/div/fieldset/div[3]/div/select",
    "copies": "/html/body/div[1]/div[3]/div/form/div/fieldset/div[5]/div/input",
    "save": "/html/body/div[1]/div[3]/div/form/div/div/input[1]",
    "tick_frankenstein": "/html/body/div/div[3]/div/div/form/div[2]/table/tbody/tr[1]/td[1]/input",
    "action": "/html/body/div/div[3]/div/div/form/div[1]/label/select",
    "go": "/html/body/div/div[3]/div/div/form/div[1]/button",
    "search": "/html/body/div/div[3]/div/div/div[1]/form/div/input[1]",
    "search_button": "/html/body/div/div[3]/div/div/div[1]/form/div/input[2]",
    "walden": "/html/body/div/div[3]/div/div/form/div[2]/table/tbody/tr/th/a",
    "delete": "/html/body/div[1]/div[3]/div/form/div/div/p/a",
    "confirm": "/html/body/div/div[3]/form/div/input[2]",
}
STEPS = [
    "Launch App | ${site}/admin/",
    f"Enter Text | ${{username}} | {USERNAME}",
    f"Enter Text | ${{password}} | {PASSWORD}",
    "Press Element | ${log_in}",
    "Press Element | ${add_book}",
    "Enter Text | ${title} | Mathilda",
    "Select Dropdown Option | ${author} | Mary Shelley",
    "Select Dropdown Option | ${genre} | Novel",
    "Enter Number | ${copies} | 7",
    "Press Element | ${save}",
    "Press Checkbox | ${tick_frankenstein}",
    "Select Dropdown Option | ${action} | Feature selected books",
    "Press Element | ${go}",
    "Enter Text | ${search} | wald",
    "Press Element | ${search_button}",
    "Press Element | ${walden}",
    "Press Element | ${delete}",
    "Press Element | ${confirm}",
    "Assert Presence | was deleted successfully",
]
BOOKS = [
    ("Frankenstein", "Mary Shelley", "novel", "", 3, 1),
    ("Leaves of Grass", "Walt Whitman", "poetry", "", 2, 0),
    ("Mathilda", "Mary Shelley", "novel", "", 7, 0),
    ("The Last Man", "Mary Shelley", "novel", "", 1, 0),
]
ADDED, DELETED = 1, 3


@pytest.fixture
def old_python(tmp_path):
    uv, home = Path(sys.executable).with_name("uv"), tmp_path / "django-2.2"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, home], check=True)
    # Django 2.2 imports distutils and cgi, which newer Pythons have dropped.
    packages = ["django>=2.2,<2.3", "setuptools", "legacy-cgi; python_version >= '3.13'"]
    subprocess.run([uv, "pip", "install", "--quiet", "--python", home, *packages], check=True)
    return home / "bin" / "python"


def run_on(project, version, *flags, **options):
    with DjangoSite(**options) as site:
        assert site.version.startswith(version)
        project.execute("--var", f"site={site.url}", *flags)
        columns = "title, name, genre, shelf, copies, featured"
        assert (
            site.rows(f"select {columns} from library_book join library_author a on a.id = author_id order by 1")
            == BOOKS
        )
        assert site.rows("select object_repr, action_flag from django_admin_log") == [
            ("Mathilda", ADDED),
            ("Walden", DELETED),
        ]
    return [heal["by"] for heal in project.heals]


def test_a_recorded_suite_survives_the_upgrade(project, old_python):
    project.configure(wait=0.5, screenshots="off")
    project.write_tests({"Library": STEPS}, **RECORDED)
    assert run_on(project, "2.2", python=old_python) == []
    assert run_on(project, "5.2") == ["memory"] * len(RECORDED)
    project.optics("heals", "apply", "--all")
    assert run_on(project, "5.2", "--no-heal") == []
