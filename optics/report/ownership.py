"""Telling a report or log that Optics wrote from a user's file of the same name."""

import re
from collections.abc import Callable
from pathlib import Path

from optics.storage import set_aside

_START_BYTES = 2048
_OUR_STARTS = {
    "results, settings and what a shard learned": rb'\{\s*"format": ?\d+,\s*"(?:status|optics|suite)":',
    "JUnit": rb'(?:<\?xml[^>]*>\s*)?<testsuites.*<property name="model_calls"',
    "the HTML report": rb"<!doctype html>.*<title>[^<]*Optics[^<]*</title>",
    "the text logs": rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} (?:DEBUG  |INFO   |WARNING|ERROR  |CRITICAL) ",
    "the JSON log": rb'\[\n(?:\n\]|\{"time": "[^"]+", "event":)',
    "metrics": rb"# HELP optics_",
    "a log with no line yet": rb"\Z",
}
_OUR_START = re.compile(b"|".join(_OUR_STARTS.values()), re.DOTALL)


def is_ours(path: Path) -> bool:
    """Whether Optics wrote the file, judged by its first bytes, since another tool may have reused the name."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _OUR_START.match(file.read(_START_BYTES)) is not None
    except OSError:
        return False


def make_room(path: Path, warn: Callable[[str], None], is_ours: Callable[[Path], bool] = is_ours) -> None:
    """Rename a file that is about to be overwritten, with a warning, unless Optics wrote it."""
    if path.is_file() and not is_ours(path):
        kept = set_aside(path)
        warn(f"{path} was not written by Optics, so it is kept as {kept.name}.")
