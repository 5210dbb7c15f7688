"""The fuzzer's seeds, and every input with which it has broken a reader."""

from pathlib import Path

import pytest
from fuzz.targets import TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_no_input_breaks_a_reader(target):
    inputs = sorted((Path(__file__).with_name("inputs") / target.__name__).iterdir())
    assert inputs
    for path in inputs:
        target(path.read_bytes())
