"""Fuzz one reader with atheris, starting from its inputs in `inputs/`. Add whatever it finds to those.

uv pip install atheris && python tests/fuzz/fuzz.py TARGET [SECONDS]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["optics"]):
    import targets

name, seconds = sys.argv[1], (sys.argv[2:] or ["60"])[0]
limits = [f"-max_total_time={seconds}", "-rss_limit_mb=1024", "-timeout=5", "-max_len=4096"]
atheris.Setup(
    [sys.argv[0], tempfile.mkdtemp(), str(Path(__file__).with_name("inputs") / name), *limits], getattr(targets, name)
)
atheris.Fuzz()
