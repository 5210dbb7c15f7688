"""One run in which the app has changed in every way that needs a decision, and a checkout from before that run."""

import shutil
import signal
from types import SimpleNamespace

import pytest
from rig.authoring import ByObjective
from rig.model import ScriptedModel, press
from rig.orders import ARCHIVE, new_button, old_button
from rig.project import Project
from rig.site import Site

LOOK = "<style>body { font: 20px sans-serif; margin: 2rem } button, input { font: inherit; margin: .3rem }</style>"
SHOP = """<h1>Shop</h1><label>Key <input type=password id=key></label> <label>Code <input type=password id=code></label>
<button {0}=browse>Browse</button><button {0}=help>&lt;b&gt;Help&lt;/b&gt;</button>
<dl><dt>Delivery</dt><dd>$4</dd><dt>Total</dt><dd {0}=total>$46</dd></dl>"""
PAGES = {"/one": "Add user", "/two": "Save", "/three": "Print"}
SECRETS = {"password": "orchid-5501", "entry": "tulip-7702", "typed": "aster-9903"}


def show_app(site, *, changed):
    mark = "data-x" if changed else "id"
    site.show(LOOK + SHOP.format(mark), "/shop")
    for path, name in PAGES.items():
        site.show(f"{LOOK}<h1>Page {path[1:]}</h1><button {mark}=main>{name}</button>", path)
    site.show(LOOK + (new_button(ARCHIVE.replace("archive", "store")) if changed else old_button()), "/order")
    gift = "<a href=#extras>Extras</a>" if changed else "<button>Gift wrap</button>"
    site.show(f"{LOOK}<h1>Gifts</h1>{gift}<p>Wrapped</p>", "/gift")
    colour = "teal" if changed else "orange"
    site.show(f"{LOOK}<div id=card style='width:300px;background:{colour}'>Sale <i id=clock>9:41</i></div>", "/card")


def write_suite(project, url):
    def on_each_page(step, paths):
        return [each for path in paths for each in (f"Launch App | {url}{path}", step)]

    shop = f"Launch App | {url}/shop"
    entries = ["Enter Text | css=#key | ${password}", "Enter Text | css=#code | ${entry}"]
    tests = {
        "Shop": [shop, *entries, "Press Element | ${browse}", "Press Element | ${help}", "Assert Equality | ${ok} | y"],
        "Named": on_each_page("Press Element | ${main}", ["/one", "/two"]),
        "Written": [
            shop,
            f"Enter Text | css=#key | {SECRETS['typed']}",
            *on_each_page("Press Element | css=#main", PAGES),
        ],
        "Total": [shop, "Assert Text | ${total} | $46 | 1"],
        "Order": [f"Launch App | {url}/order", "Press Element | ${archive}"],
        "Gift": [f"Launch App | {url}/gift", "Press Element | Gift wrap", "Assert Presence | Wrapped"],
        "Card": [f"Launch App | {url}/card", "Assert Screenshot | card | css=#card | 0 | css=#clock | 1"],
    }
    project.write_tests(
        tests,
        password=SECRETS["password"],
        browse="css=#browse",
        entry=SECRETS["entry"],
        help="css=#help",
        main="css=#main",
        total="css=#total",
        archive="css=#it",
        ok="y",
    )


@pytest.fixture(scope="session")
def original(tmp_path_factory, slow):
    folder, site = tmp_path_factory.mktemp("decisions"), Site()
    project = Project(folder / "ran")
    with ScriptedModel() as model:
        project.use_model(model)
        write_suite(project, site.url)
        show_app(site, changed=False)
        project.execute("--update-baselines")
        shutil.copytree(project.folder, folder / "checkout", ignore=shutil.ignore_patterns("local", "execution_output"))
        show_app(site, changed=True)
        ByObjective(model, {"Gift": [press("Extras")]})
        project.env["GITHUB_STEP_SUMMARY"] = str(folder / "summary.md")
        printed = project.execute("--strategy", "adaptive_heal", exits=1).stdout
    yield SimpleNamespace(folder=folder, site=site, printed=printed, output=project.output)
    site.stop()


def copy_of(original, name, tmp_path):
    show_app(original.site, changed=True)
    return Project(shutil.copytree(original.folder / name, tmp_path / name))


@pytest.fixture
def ran(original, tmp_path):
    """The project in which the run was made."""
    return copy_of(original, "ran", tmp_path)


@pytest.fixture
def checkout(original, tmp_path):
    """It has no memory of that run."""
    return copy_of(original, "checkout", tmp_path)


@pytest.fixture
def downloaded(original, tmp_path):
    return shutil.copytree(original.output, tmp_path / "downloaded")


@pytest.fixture
def review():
    """Start `optics review` in a project. Its address is `url`, and `stop` presses Ctrl-C and gives what it printed."""
    started = []

    def start(project, *options, opens=False):
        process = project.start("review", *options, *([] if opens else ["--no-open"]))
        started.append(process)
        head = process.stdout.readline() + process.stdout.readline()
        assert "http://127.0.0.1:" in head, head + process.stderr.read()

        def stop():
            process.send_signal(signal.SIGINT)
            printed, errors = process.communicate(timeout=60)
            assert (process.returncode, errors) == (0, "")
            return head + printed

        return SimpleNamespace(url=head.split()[-1], stop=stop)

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def secrets():
    return list(SECRETS.values())
