import pytest

SIGN_IN = """<h1>Shop</h1><label>Email <input name=email></label><label>Password <input type=password name=pw></label>
<button id=go onclick="out.textContent = 'Welcome back'">Sign in</button><button>Delete account</button><p id=out>"""


@pytest.fixture
def empty(project):
    (project.folder / "config.yaml").unlink()
    return project


@pytest.fixture
def url(site):
    return site.show(SIGN_IN)
