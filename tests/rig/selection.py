"""A pytest plugin that tells a stage which scenes the selected tests need, so that a scene can be run alone.

A test needs the scene that its parameter `name` names, or those in its `@pytest.mark.scenes(...)`.
Any other test is taken to look at the whole batch.
"""

from contextvars import ContextVar

import pytest

_test = ContextVar("the test that is being run")
_needed = ContextVar("the scenes that the users of a fixture need", default=None)


def needed_of(scenes):
    """The scenes to play, of any dict of cases by name. A test that plays its own, outside a fixture, gets them all."""
    needed = _needed.get()
    # A `name` that is no scene of this batch means something else.
    if not needed or not needed <= scenes.keys():
        return scenes
    return {name: scene for name, scene in scenes.items() if name in needed}


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    _test.set(item)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef, request):
    needs = [_needs(test) for test in _users(fixturedef, request)]
    before = _needed.set(set().union(*needs) if all(needs) else None)
    try:
        return (yield)
    finally:
        _needed.reset(before)


def _users(fixture, request):
    """The selected tests that will share this value of the fixture. Under xdist, each worker holds them all."""
    first = _test.get()
    if request.node is first:
        return [first]
    # Each driver has a stage of its own, and so plays the batch anew.
    variants = [fixture.argname, *fixture.argnames]
    return [
        test
        for test in request.session.items
        if fixture.argname in test.fixturenames
        and request.node in test.listchain()
        and all(_parameter(test, name) == _parameter(first, name) for name in variants)
    ]


def _needs(test):
    """The names of the test's scenes, or none when it needs the whole batch."""
    names = {name for mark in test.iter_markers("scenes") for name in mark.args}
    if isinstance(name := _parameter(test, "name"), str):
        names.add(name)
    return names


def _parameter(test, name):
    return test.callspec.params.get(name) if hasattr(test, "callspec") else None
