"""Download File and Reload Page, on each driver and browser."""

from dataclasses import replace

import pytest
from rig.browsers import pairs, stage_on
from rig.files import FileServer
from rig.scenes import Scene

FILES = "http://files.invalid"  # Stands for the file server's address.
DOWNLOAD = "Download File | Export | 10 | store_as=file"
CHECKED = [DOWNLOAD, "Assert File | ${file} | Kettle,42"]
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
        "<button onclick=\"onbeforeunload = (event) => event.preventDefault(); this.innerText = 'Unsaved'\">Edit</button>",
        ["Press Element | Edit", "Reload Page", "Assert Presence | Edit | 0"],
    ),
    "a reload after a form": Scene(
        "<form method=post action=/sent><button>Send</button></form>",
        ["Press Element | Send", "Reload Page", "Assert Presence | Thanks | 0"],
        writes=["POST /sent"] * 2,
    ),
}


ON_SELENIUM = [
    "a link",
    "a late blob",
    "a new tab",
    "a file that is cut off",
    "an error page",
    "a reload that the page questions",
    "a reload after a form",
]
ON = {"playwright": list(SCENES), "chrome": ON_SELENIUM, "firefox": [*ON_SELENIUM, "a PDF"]}


@pytest.fixture(scope="module")
def played(request, tmp_path_factory, slow):
    chosen = {name: SCENES[name] for name in ON[request.param]}
    with FileServer() as files, stage_on(request.param, tmp_path_factory.mktemp(request.param)) as stage:
        scenes = {name: replace(scene, page=scene.page.replace(FILES, files.url)) for name, scene in chosen.items()}
        yield stage.play(scenes, {"/sent": "Thanks", "/": "Kettle,42"})


@pytest.mark.parametrize(("played", "name"), pairs(ON), indirect=["played"], scope="module")
def test_scene(played, name):
    played[name].verify()
