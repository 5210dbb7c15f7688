"""What holds for both engines."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from rig.model import BLOCKED, DRIP, HANG, INPUT_TOKENS, OUTPUT_TOKENS, Raw, error, press

from optics.llm.model import BadReply, ModelUnavailable
from optics.results import Usage

ANSWER = press("Log in")


def test_an_answer_is_returned_and_counted_by_purpose(bench, engine):
    model = bench.open(engine)
    assert bench.ask(ANSWER, image=b"\x89PNG") == ANSWER
    assert bench.ask(lambda prompt: {"saw": prompt}, purpose="author") == {"saw": "The rules\nThe screen"}
    assert model.budget.usage["heal"] == Usage(1, INPUT_TOKENS, OUTPUT_TOKENS)
    assert model.budget.total == Usage(2, 2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS)
    assert [request.has_image for request in bench.server.requests] == [True, False]
    assert bench.warnings == []


def test_screenshots_can_be_withheld(bench, engine):
    assert not bench.open(engine, send_screenshots=False).sends_screenshots
    bench.ask(ANSWER, image=b"\x89PNG")
    assert not bench.server.requests[0].has_image


def test_secrets_and_broken_characters_are_not_sent(bench, engine):
    bench.open(engine)
    bench.secrets.add("correct-horse")
    bench.ask(ANSWER, text=f"Hello correct-horse and {bench.key} \ud83d")
    assert bench.server.prompts == ["The rules\nHello **** and **** ?"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (BLOCKED, "blocked"),
        ("", "empty"),
        ("Sure! {not json", "no JSON object"),
        (Raw(200, "<h1>Sign in to the proxy</h1>"), "the server's answer was not"),
        (Raw(200, {}), "empty|the server's answer was not"),
        (Raw(200, [1]), "empty|the server's answer was not"),
    ],
)
def test_a_bad_reply_is_counted_and_may_be_followed_by_another_ask(bench, engine, reply, reason):
    model = bench.open(engine)
    with pytest.raises(BadReply, match=reason):
        bench.ask(reply)
    assert bench.ask(ANSWER) == ANSWER
    assert model.budget.total.model_calls == 2


def test_rate_limits_and_server_errors_are_retried(bench, engine):
    model = bench.open(engine)
    for _ in range(3):
        assert bench.ask(429, 503, Raw(502, "Bad gateway"), ANSWER) == ANSWER
    assert (model.budget.total.model_calls, bench.warnings) == (12, [])


def test_retry_after_is_honoured_even_by_the_next_ask(bench, engine):
    bench.open(engine)
    with pytest.raises(ModelUnavailable, match="rate limited"):
        bench.ask(error(429, headers={"Retry-After": "0.4"}), calls_left=1)
    assert bench.ask(ANSWER) == ANSWER
    first, second = bench.server.requests
    assert second.at - first.at >= 0.4


@pytest.mark.parametrize(
    ("reply", "calls", "words"),
    [
        (401, 1, "_API_KEY"),
        (403, 1, "rejected the key"),
        (404, 1, "Check model and url"),
        (error(429, headers={"Retry-After": "3600"}), 1, "3600 s, which is too long"),
        (error(503, headers={"Retry-After": format_datetime(datetime.now(UTC) + timedelta(days=1))}), 1, "too long"),
        (500, 6, "server error"),
        (400, 3, "refused the request"),
        (HANG, 2, "within 0.5 s"),
        (DRIP, 2, "within 0.5 s"),
    ],
)
def test_a_hopeless_model_is_reported_once_and_left_alone(bench, engine, reply, calls, words):
    model = bench.open(engine, timeout=0.5 if reply in (HANG, DRIP) else 30)
    for _ in range(5):
        with pytest.raises(ModelUnavailable, match=words):
            bench.ask(*[reply] * 10)
    assert model.budget.total.model_calls == calls
    assert len(bench.server.requests) <= calls
    [warning] = bench.warnings
    assert model.unavailable in warning


def test_a_server_that_is_down_is_given_up_on(bench, engine):
    model = bench.open(engine)
    bench.server.stop()
    with pytest.raises(ModelUnavailable, match="cannot be reached"):
        bench.ask()
    assert (model.budget.total.model_calls, len(bench.warnings)) == (3, 1)


def test_retries_stay_within_the_calls_left(bench, engine):
    model = bench.open(engine)
    for calls_left in (0, 2):
        with pytest.raises(ModelUnavailable):
            bench.ask(500, 500, ANSWER, calls_left=calls_left)
        assert len(bench.server.requests) == calls_left
    assert model.unavailable is None


def test_an_error_that_echoes_the_key_is_one_short_masked_line(bench, engine):
    bench.open(engine)
    with pytest.raises(ModelUnavailable) as raised:
        bench.ask(error(401, f"Bad key {bench.key}\n" + "detail " * 500))
    for message in (raised.value.reason, *bench.warnings):
        assert "Bad key **** detail" in message
        assert message.endswith("_API_KEY.")
        assert len(message) < 500


@pytest.mark.parametrize("budget", [{"calls": 3}, {"tokens": INPUT_TOKENS + OUTPUT_TOKENS + 1}])
def test_the_budget_holds_and_counts_retries(bench, budget):
    bench.open("openai", budget=budget)
    bench.ask(503, ANSWER)
    bench.ask(ANSWER)
    for _ in range(2):
        with pytest.raises(ModelUnavailable, match="model_budget"):
            bench.ask(ANSWER)
    assert (len(bench.server.requests), len(bench.warnings)) == (3, 1)
