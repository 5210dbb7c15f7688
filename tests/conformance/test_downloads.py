"""Download File and Reload Page, on each driver and browser."""

from dataclasses import replace

import pytest
from rig.browsers import stage_on
from rig.files import FileServer
from rig.scenes import Scene

FILES = "http://files.invalid"  # Stands for the file server's address.
DOWNLOAD = "Download File | Export | 10 | store_as=file"
CHECKED = [DOWNLOAD, "Assert File | ${file} | Kettle,42"]
UNSAVED = "<p onclick=\"onbeforeunload = (event) => event.preventDefault(); this.innerText = 'Unsaved'\">Edit</p>"
PRESSED = ["pressed Export"]
SAVE = """<script>function save(text) {
  Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob([text])), download: 'a.csv'}).click();
}</script>"""


def link(address, more=""):
    return f'<a href="{FILES}/{address}" {more}>Export</a>'


SCENES = {
    "a link": Scene(
        link("ledger.csv"),
        [*CHECKED, "Read Data | n | ${file} | item == 'Toaster';select=count", "Assert Equality | ${n} | 3"],
        PRESSED,
    ),
    "a near miss": Scene(link("a.csv"), [DOWNLOAD, "Assert File | ${file} | Kettle,4"], fails="line 2: 'Kettle,42,7'"),
    "a data address": Scene("<a href='data:text/csv,Kettle,42' download=a.csv>Export</a>", CHECKED),
    "a late blob": Scene(f"{SAVE}<button onclick=\"setTimeout(save, 700, 'Kettle,42')\">Export</button>", CHECKED),
    "a form": Scene(f"<form method=post action={FILES}/posted.csv><button>Export</button></form>", CHECKED, PRESSED),
    "a new tab": Scene(
        link("a.csv?pause=0.3", "target=_blank"), [*CHECKED, "Switch Tab | 2"], PRESSED, "no tab is '2'"
    ),
    "a window": Scene(
        f"<button onclick=\"window.open('{FILES}/a.csv')\">Export</button>", [*CHECKED, "Assert Presence | Export | 0"]
    ),
    "a frame": Scene(f"<iframe srcdoc='{link('a.csv')}'></iframe>", CHECKED),
    "a PDF": Scene(
        link("a.pdf?text=Total 42"), [DOWNLOAD, "Assert File | ${file} | Total 42", "Assert Presence | Export | 0"]
    ),
    "a slow file": Scene(link("a.csv?pause=1"), CHECKED),
    "an unfinished file": Scene(link("a.csv?pause=4"), ["Download File | Export | 1"], fails="did not finish"),
    "a file that is cut off": Scene(link("a.csv?cut=yes"), [DOWNLOAD], fails="cut off"),
    "an error page": Scene(link("page?status=500"), [DOWNLOAD], fails="status 500"),
    "an error as a file": Scene(link("a.csv?status=500"), [DOWNLOAD], fails="a complete file"),
    "an error for a link with download": Scene(
        "<a href=/?status=500 download=a.csv>Export</a>", ["Download File | Export | 2"], fails="a complete file"
    ),
    "no download": Scene("<button>Export</button>", ["Download File | Export | 0.5"], PRESSED, "no download began"),
    "an earlier download": Scene(
        "<a href='/?delay=1&status=200' download=old.csv>Old</a><button>Export</button>",
        ["Press Element | Old", "Download File | Export | 2"],
        fails="no download began",
    ),
    "a download that an earlier press has put off": Scene(
        f"{SAVE}<button onclick=\"setTimeout(save, 1200, 'Old')\">Old</button>"
        "<button onclick=\"setTimeout(save, 1500, 'Kettle,42')\">Export</button>",
        ["Press Element | Old", *CHECKED],
    ),
    "a heal": Scene(
        link("a.csv", "id=new"),
        ["Download File | css=#old | store_as=file", CHECKED[1]],
        PRESSED,
        before=link("a.csv", "id=old"),
        heals=["memory"],
    ),
    "a name that is a path": Scene(
        link("a.csv?name=../../con.$%7Bx%7D.csv") + "<input type=file aria-label=Scan>",
        [*CHECKED, "Upload File | Scan | ${file}"],
    ),
    "an empty file": Scene(link("a.csv?text="), [DOWNLOAD, "Assert File | ${file}"], fails="is empty"),
    "two files of one name": Scene(
        f"{SAVE}<button onclick='save(`copy ` + ++this.value)'>Export</button>",
        [
            DOWNLOAD,
            "Download File | Export | store_as=next",
            "Assert File | ${file} | copy 1",
            "Assert File | ${next} | copy 2",
        ],
    ),
    "a reload": Scene(
        "<script>tell('loaded')</script><p onclick=\"fetch('/?delay=0.4').then(() => tell('saved'))\">Save</p>",
        ["Press Element | Save", "Reload Page"],
        ["loaded", "saved", "loaded"],
    ),
    "a reload that the page questions": Scene(
        UNSAVED,
        ["Press Element | Edit", "Reload Page", "Assert Presence | Edit | 0"],
    ),
    "a reload that is called off": Scene(
        UNSAVED,
        ["Press Element | Edit", "Answer Next Dialog | dismiss", "Reload Page", "Assert Presence | Unsaved | 0"],
    ),
    "a reload after a form": Scene(
        "<form method=post action=/sent><button>Send</button></form>",
        ["Press Element | Send", "Reload Page", "Assert Presence | Thanks | 0"],
        writes=["POST /sent"] * 2,
    ),
}


def served(scene, files):
    before = scene.before and scene.before.replace(FILES, files.url)
    return replace(scene, page=scene.page.replace(FILES, files.url), before=before)


ON_SELENIUM = [
    "a PDF",
    "a download that an earlier press has put off",
    "a new tab",
    "a file that is cut off",
    "an error page",
    "a reload that the page questions",
    "a reload after a form",
]


def play(browser, folder, names):
    with FileServer() as files, stage_on(browser, folder) as stage:
        return stage.play({name: served(SCENES[name], files) for name in names}, {"/sent": "Thanks", "/": "Kettle,42"})


@pytest.fixture(scope="module")
def on_playwright(tmp_path_factory, slow):
    return play("playwright", tmp_path_factory.mktemp("playwright"), SCENES)


@pytest.fixture(scope="module", params=["chrome", "firefox"])
def on_selenium(request, tmp_path_factory, slow):
    return play(request.param, tmp_path_factory.mktemp(request.param), ON_SELENIUM)


@pytest.mark.parametrize("name", SCENES)
def test_on_playwright(on_playwright, name):
    on_playwright[name].verify()


@pytest.mark.parametrize("name", ON_SELENIUM)
def test_on_selenium(on_selenium, name):
    on_selenium[name].verify()
