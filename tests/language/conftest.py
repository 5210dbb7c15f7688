import pytest
from rig.project import Project


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    """One project for a whole file, whose cases then share a single run of the command."""
    return Project(tmp_path_factory.mktemp("language") / "project")
