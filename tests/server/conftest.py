import pytest
from rig.model import ScriptedModel
from rig.project import Project
from rig.server import Server


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A project with things to keep from clients, in it and beside it. Each of them holds the word `private`."""
    project = Project(tmp_path_factory.mktemp("host") / "project")
    with ScriptedModel() as project.model:
        project.use_model(project.model)
        project.env["HOST_SETTING"] = "private-setting"
        project.write_suite(
            {}, {"Greet": ["Evaluate | ${greeting} | 'hello'"]}, town="Oslo", pass_phrase="@:open sesame"
        )
        project.write(".env", "SHOP_TOKEN=private-token\n")
        project.write("people.csv", "name\nAna\n")
        project.write("app/index.html", "<script src='../app/show.js'></script><input type=file aria-label=Photo>")
        project.write("app/show.js", "document.write('<h1>Own page</h1>')")
        project.write("team/config.yaml", "driver_sources: [playwright]\n")
        project.write("team/.env", "TEAM_SETTING=private-team\n")
        project.write("team/elements.csv", "Element_Name,Element_ID\ntown,Lima\n")
        for name in ("../outside/data.csv", "../outside/page.html", ".hidden/data.csv", "execution_output/old.html"):
            project.write(name, "word\nprivate\n")
        project.write("../outside/state.json", "{}")
        (project.folder / "linked").symlink_to(project.folder.parent / "outside")
        (project.folder / "innocent.txt").symlink_to(project.folder / ".env")
        yield project


@pytest.fixture(scope="module")
def server(served):
    with Server(served, "serve") as server:
        yield server


@pytest.fixture(scope="module")
def session(server, slow):
    with server.session() as session:
        yield session
