"""Flows on a real Gitea, recorded into the example's project. Each saved test must pass unedited."""

import shutil

import pytest
from rig.gitea import EXAMPLE, serving_gitea
from rig.person import Person, centre, is_in_plain_words, locators_in, saved_modules
from rig.project import Project

PASSWORD = "plant-more-trees"


def sign_in_again(person):
    person.click(person.page.locator(".navbar-right .dropdown").last)
    person.click("Sign Out")
    person.page.wait_for_url(lambda url: "garden" not in url)
    person.press("link", "Sign In")
    person.type("ana", into="Username or Email Address")
    person.key("Tab")
    person.type(PASSWORD, into="Password")
    person.press("button", "Sign In")
    person.check("ana/garden")


def create_and_delete_a_repository(person):
    page = person.page
    page.goto(page.url.replace("/ana/garden", "/repo/create"))
    person.type("orchard", into="Repository Name")
    person.click("Make repository private")
    person.type("MIT", into=page.locator(".dropdown:has([name=license])"))
    person.click(page.locator(".dropdown:has([name=license]) .item").get_by_text("MIT", exact=True))
    person.press("button", "Create Repository")
    person.check("Private")
    person.new_module("Plant an orchard")
    person.click(page.locator("overflow-menu").get_by_text("Settings"))
    person.press("button", "Delete This Repository")
    person.type("orchard", into=page.locator("#repo_name_to_delete"))
    person.press("button", "Delete Repository")
    person.check("The repository has been deleted.")


def open_an_issue_with_a_label(person):
    page = person.page
    person.click(page.locator("overflow-menu").get_by_text("Issues"))
    person.click("New Issue")
    person.type("Weeds on the paht", into=page.get_by_placeholder("Title"))
    person.key("Backspace", "Backspace")
    person.type("th")
    person.type("They are\neverywhere.", into=page.get_by_placeholder("Leave a comment"))
    person.click("Labels")
    person.click("bug")
    page.mouse.click(300, 650)
    person.press("button", "Create Issue")
    person.check("added the")


def search_and_close_an_issue(person):
    page = person.page
    person.click(page.locator("overflow-menu").get_by_text("Issues"))
    person.click("Sort")
    person.click("Oldest")
    person.type("roses\n", into=page.locator(".issue-list-search input[type=search]"))
    page.wait_for_url("**roses**")
    person.click(page.locator(".flex-item", has_text="roses again").get_by_role("checkbox"))
    person.press("button", "Close")
    person.check("1 Closed")


def rename_and_delete_labels(person):
    page = person.page
    person.click(page.locator("overflow-menu").get_by_text("Issues"))
    person.press("link", "Labels")
    person.click(page.locator("li", has_text="wontfix").get_by_text("Edit"))
    person.click(page.locator(".label-name-input").locator("visible=true"), click_count=3)
    person.type("someday")
    person.press("button", "Save")
    person.check("someday")
    person.click(page.locator("li", has_text="duplicate").get_by_text("Delete"))
    person.press("button", "Confirm")
    page.get_by_text("The label has been deleted.").wait_for()
    person.use_bar("Add check")
    person.use_bar('Assert Absence row="duplicate"')


def move_a_card_on_a_board(person):
    page = person.page
    person.click(page.locator("overflow-menu").get_by_text("Projects"))
    person.click("New Project")
    person.type("Chores", into=page.get_by_placeholder("Title"))
    person.click(page.locator(".dropdown:has([name=template_type])"))
    person.click("Basic Kanban")
    person.press("button", "Create Project")
    page.get_by_text("has been created").wait_for()
    person.click(page.locator("overflow-menu").get_by_text("Issues"))
    person.click("Mow the lawn")
    person.click(page.locator(".issue-content-right").get_by_text("Projects", exact=True))
    person.click("Chores")
    page.get_by_text("added this to the").wait_for()
    person.click(page.locator(".issue-content-right .list").get_by_text("Chores"))
    done = page.locator(".project-column", has_text="Done")
    person.drag(centre(page.locator(".issue-card"), 0.8), centre(done))
    page.reload()
    person.pause()
    person.check(done.get_by_text("Mow the lawn"))


def download_a_file(person):
    person.click(person.page.locator("#repo-files-table").get_by_text("README.md"))
    with person.page.expect_download():
        person.click(person.page.get_by_label("Download file"))
    person.check("Raw")


FLOWS = [
    sign_in_again,
    create_and_delete_a_repository,
    open_an_issue_with_a_label,
    search_and_close_an_issue,
    rename_and_delete_labels,
    move_a_card_on_a_board,
    download_a_file,
]


@pytest.fixture(scope="module")
def gitea(slow, tmp_path_factory):
    with serving_gitea(tmp_path_factory.mktemp("gitea")) as url:
        yield url


@pytest.mark.parametrize("flow", FLOWS, ids=lambda flow: flow.__name__)
def test_a_recorded_flow_passes_unedited(playwright, gitea, tmp_path, flow):
    project = Project(tmp_path / "project")
    shutil.copytree(EXAMPLE, project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".optics"))
    project.env |= {"GITEA_URL": gitea, "GITEA_PASSWORD": PASSWORD}
    before = saved_modules(project)
    with Person(playwright, project, "--test", "Recorded", "--env", "shared") as person:
        flow(person)
        printed = person.save().printed
    print(printed)
    recorded = {name: steps for name, steps in saved_modules(project).items() if name not in before}
    assert PASSWORD not in printed + str(recorded)

    project.execute("--env", "shared", "--include", "Recorded", "--no-heal")
    assert project.results["warnings"] == []
    locators = locators_in(recorded)
    assert sum(map(is_in_plain_words, locators)) >= 0.9 * len(locators), locators
