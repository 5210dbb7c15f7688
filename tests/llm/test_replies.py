import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from optics.llm.replies import BadReply, object_in

WRAPPINGS = ["%s", "```json\n%s\n```", "Row {e7} fits.\n%s\nDone }", "[%s]", '<think>{"a": 0}</think>%s']


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.text(), st.text() | st.lists(st.text()), min_size=1), st.sampled_from(WRAPPINGS))
def test_any_object_is_found_in_any_wrapping(answer, wrapping):
    assert object_in(wrapping % json.dumps(answer)) == answer


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('{"params": ["e1"]} or maybe {"params": ["e2"]}', id="two answers"),
        pytest.param('{"draft": {"action": "done"}, "rea', id="cut short around an inner object"),
        pytest.param('<think>{"action": "done"}', id="unfinished thinking"),
        pytest.param('{"a":' * 100_000, id="endless nesting"),
        pytest.param("[1, 2]", id="no object"),
    ],
)
def test_what_is_not_one_whole_object_is_refused(text):
    with pytest.raises(BadReply):
        object_in(text)
