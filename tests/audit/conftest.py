import pytest
from rig.notes import Notes


@pytest.fixture
def notes(slow):
    notes = Notes()
    yield notes
    notes.stop()
