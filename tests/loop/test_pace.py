"""Which tests `make check` runs, and the list that ends `make test`."""

import re

TESTS = """
import pytest

@pytest.fixture
def shop(site): ...

def test_plain(project): ...
def test_with_a_site(site): ...
def test_with_a_stage(stage): ...
def test_through_a_fixture(shop): ...

@pytest.mark.slow
def test_marked(): ...

@pytest.mark.quick
def test_smoke(site): ...
"""


def test_a_test_is_quick_unless_it_or_a_fixture_says_otherwise(run_pytest):
    listed = run_pytest(TESTS, "-m", "quick", "--collect-only")
    assert re.findall(r"::(\w+)", listed) == ["test_plain", "test_smoke"]


def test_the_slowest_files_are_listed_under_xdist(run_pytest):
    printed = run_pytest(TESTS, "-n", "1", "--slowest-files", "5")
    assert re.search(r"slowest files.*\n +\d+ s  test_it.py\n", printed), printed
