"""Wagtail's admin, 4 and 7, on one small site. Every change between them is Wagtail's own."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing

from benchmarks.upgrades.installing import run
from benchmarks.upgrades.model import Command, Defect, Pair, Release, Site, Test
from benchmarks.upgrades.steps import assert_text, checkbox, enter, press, radio, read, see, select
from benchmarks.upgrades.writes import Write, whole_request

DATABASE = "site.sqlite"


def environment(site: Site) -> dict[str, str]:
    return {"DJANGO_SETTINGS_MODULE": "settings", "PYTHONPATH": str(site.built)}


def build(site: Site) -> None:
    shutil.copytree(site.source / "project", site.built, dirs_exist_ok=True)
    for arguments in (["-m", "django", "makemigrations", "news"], ["-m", "django", "migrate"], ["seed.py"]):
        run(site.python, *arguments, folder=site.built, environment=environment(site))


def reset(site: Site) -> None:
    # A request that is still running keeps the file that it opened.
    shutil.copy(site.built / DATABASE, site.data / "fresh").replace(site.data / DATABASE)


def start(site: Site) -> Command:
    reset(site)
    flags = ["--noreload", "--nostatic", "--skip-checks"]
    return Command([site.python, "-m", "django", "runserver", *flags, f"127.0.0.1:{site.port}"], environment(site))


def write_key(write: Write) -> str | None:
    # The editor keeps telling the server that it is open.
    return None if "/editing-sessions/" in write.path else whole_request(write)


def sql(statement: str) -> Callable[[Site], None]:
    def change(site: Site) -> None:
        with closing(sqlite3.connect(site.data / DATABASE)) as database, database:
            database.execute(statement)

    return change


def row(text: str, part: str) -> str:
    return f"tbody tr:has-text('{text}') >> {part}"


def link(name: str) -> str:
    return f"role=link[name='{name}']"


def button(name: str) -> str:
    return f"role=button[name='{name}']"


def menu(name: str) -> str:
    return f".sidebar-menu-item__link:has(.menuitem-label:text-is('{name}'))"


PAGES = "/admin/pages/2/"
MORE_ACTIONS = press("footer .dropdown-toggle", "footer .w-dropdown__toggle")
TESTS = [
    Test(
        "Add a redirect",
        "/admin/",
        [
            press(menu("Settings")),
            press(menu("Redirects")),
            press(link("Add redirect")),
            enter("#id_old_path", text="/old-shop"),
            enter("#id_redirect_link", text="http://127.0.0.1/shop"),
            checkbox("#id_is_permanent"),
            press("main form [type=submit]"),
            see("Redirect '/old-shop' added."),
        ],
    ),
    Test(
        "Make a moderator",
        "/admin/users/",
        [
            read(row("Bea Lopez", "td.username"), equals="bea"),
            press(row("Bea Lopez", "td.title a:has-text('Bea Lopez')")),
            enter("#id_email", text="b.lopez@news.test"),
            press("role=tab[name='Roles']"),
            checkbox("label:has-text('Moderators')"),
            press(button("Save")),
            see("User 'bea' updated."),
        ],
    ),
    Test(
        "Publish a correction",
        PAGES,
        [
            press(row("Ferry fares rise", ".title-wrapper a")),
            enter("#id_byline", text="Amir Khan"),
            select("#id_section", option="Business"),
            MORE_ACTIONS,
            press("[name=action-publish]"),
            see("Page 'Ferry fares rise' has been published."),
        ],
    ),
    Test(
        "Unpublish a page",
        PAGES,
        [
            press(row("Library turns fifty", ".title-wrapper a")),
            MORE_ACTIONS,
            press("footer a[href*='/unpublish/']"),
            press(button("Yes, unpublish it")),
            read(row("Library turns fifty", "td:nth-child(4)"), equals="Article"),
            see("Page 'Library turns fifty' unpublished."),
        ],
    ),
    Test(
        "Open an office",
        "/admin/",
        [
            press(menu("Snippets")),
            press("main a:has-text('Offices')"),
            press("a:has-text('Add office')"),
            enter("#id_name", text="Exeter"),
            radio("label:has-text('Branch')"),
            press("footer [type=submit]"),
            assert_text(row("Exeter", ".title-wrapper a"), equals="Exeter (Branch)"),
        ],
    ),
    Test(
        "Close two offices",
        "/admin/snippets/news/office/",
        [
            checkbox(row("Bristol", "[type=checkbox]")),
            checkbox(row("Cardiff", "[type=checkbox]")),
            press(".bulk-action-btn:has-text('Delete')"),
            press(button("Yes, delete")),
            see("2 offices deleted."),
        ],
    ),
    Test(
        "Turn off a notification",
        "/admin/",
        [
            press(".sidebar-footer__account"),
            press(menu("Account")),
            enter("#id_name_email-last_name", text="Doyle-Ray"),
            press("role=tab[name='Notifications']"),
            checkbox("label.switch:has(#id_notifications-rejected_notifications)"),
            press(button("Save account details"), "main form button[type=submit]"),
            see("Your account settings have been changed successfully!"),
        ],
    ),
    Test(
        "Rename a collection",
        "/admin/",
        [
            press(menu("Settings")),
            press(menu("Collections")),
            press(link("Logos")),
            enter("#id_name", text="Brand marks"),
            press(button("Save")),
            see("Collection 'Brand marks' updated."),
        ],
    ),
]

DEFECTS = [
    Defect("row gone", "Close two offices", 2, prepare=sql("DELETE FROM news_office WHERE name = 'Cardiff'")),
    Defect("removed", "Publish a correction", 5, script="plant.remove('[name=action-publish]', '')"),
    Defect(
        "replaced",
        "Unpublish a page",
        3,
        script="""plant.each("a[href*='/unpublish/']", '', (link) => {
            link.outerHTML = link.outerHTML.replaceAll('unpublish', 'delete').replaceAll('Unpublish', 'Delete');
        })""",
    ),
    Defect("wrong value", "Make a moderator", 1, prepare=sql("UPDATE auth_user SET username = 'lopez' WHERE id = 3")),
]

PAIR = Pair(
    title="Wagtail 4 to 7",
    old=Release(pip=["wagtail==4.2.4"]),
    new=Release(pip=["wagtail==7.0.3"]),
    build=build,
    start=start,
    reset=reset,
    ready_path="/admin/",
    write_key=write_key,
    tests=TESTS,
    defects=DEFECTS,
)
