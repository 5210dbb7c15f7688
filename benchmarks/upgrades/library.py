"""`build`, `start` and `reset` for an app that is written twice on a component library.

The pair's folder holds seed.json, and old/ and new/, each with main.js or main.jsx and perhaps an index.html.
"""

import shutil
import sys

from benchmarks.upgrades.catalog import ROOT
from benchmarks.upgrades.installing import run
from benchmarks.upgrades.model import Command, Site

ESBUILD = "esbuild@0.28.2"
_PAGE = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>App</title><link rel="stylesheet" href="main.css"></head>
<body><div id="app"></div><script src="main.js"></script></body>
</html>
"""


def bundle(site: Site) -> None:
    source = site.source / site.age
    (site.built / "index.html").write_text(_PAGE)
    (site.built / "main.css").touch()
    for page in source.glob("*.html"):
        shutil.copy(page, site.built)
    run(
        site.node_modules / ".bin/esbuild",
        next(source.glob("main.js*")),
        f"--outdir={site.built}",
        "--bundle",
        "--minify",
        "--jsx=automatic",
        '--define:process.env.NODE_ENV="production"',
        *(f"--loader:.{kind}=file" for kind in ("woff", "woff2", "ttf", "eot", "svg", "png")),
        environment={"NODE_PATH": str(site.node_modules)},
    )


def start_store(site: Site) -> Command:
    return Command([sys.executable, "-P", ROOT / "store.py", site.built, site.source / "seed.json", site.port])


def reset_store(site: Site) -> None:
    site.call("POST", "/reset")
