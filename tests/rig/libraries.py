"""The pages of tests/libraries/apps, built with the real component libraries."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
MODULES = ROOT / ".tools/libraries/node_modules"


def page_of(library, site, folder):
    """Build a library's page, serve its script on the site, and give its markup."""
    source = next((ROOT / "tests/libraries/apps").glob(f"{library}.js*"))
    options = ["--bundle", "--minify", "--jsx=automatic", "--loader:.ttf=dataurl", "--log-level=error"]
    command = [MODULES / ".bin/esbuild", source, f"--outdir={folder}", *options]
    subprocess.run(command, env=os.environ | {"NODE_PATH": str(MODULES)}, check=True)
    site.scripts[f"/{library}.js"] = (folder / f"{library}.js").read_text(encoding="utf-8")
    styles = "".join(sheet.read_text(encoding="utf-8") for sheet in folder.glob(f"{library}.css"))
    return f"<style>{styles}</style><div id=app></div><script src=/{library}.js></script>"
