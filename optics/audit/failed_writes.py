"""The fault `server_error`: an action's writes get a 500 in the browser, and are never sent."""

from optics.audit.observations import Baseline
from optics.audit.recorder import ActionRecorder, RecordedAction, RequestIdentity, identity_of
from optics.drivers.network import Carrier, SentRequest, WriteMock

_STATUS = 500
_ERROR_PAGE = "<!doctype html><title>Internal Server Error</title><h1>Internal Server Error</h1>"
# An answer that does not parse would stop an app that never looks at the status, and so hide that.
_ERROR_DATA = '{"error": "Internal Server Error"}'


class FailedWrites:
    def __init__(self, recorder: ActionRecorder, action: RecordedAction, baseline: Baseline) -> None:
        self._recorder = recorder
        self._action = action
        self._usual_actions = {each.key: each for each in baseline.actions}
        self._usual_writes = self._usual_actions[action.observed.key].writes
        self._background = recorder.traffic.background()
        self._failed: dict[RequestIdentity, str] = {}

    @property
    def names(self) -> list[str]:
        """Those of the writes that have been failed so far, such as `POST /orders`."""
        return list(dict.fromkeys(self._failed.copy().values()))

    def mocks(self) -> list[WriteMock]:
        """The first that picks a write answers it."""
        return [
            WriteMock(status=_STATUS, body=_ERROR_PAGE, picks=lambda sent: _loads_page(sent) and self._picks(sent)),
            WriteMock(status=_STATUS, body=_ERROR_DATA, picks=self._picks),
        ]

    def _picks(self, sent: SentRequest) -> bool:
        if not (self._is_actions_write(sent) or self._is_retry(sent)):
            return False
        self._failed[identity_of(sent)] = str(self._recorder.traffic.read(sent))
        return True

    def _is_actions_write(self, sent: SentRequest) -> bool:
        request = self._recorder.traffic.read(sent)
        if not request.writes or self._recorder.sender_of(sent) is not self._action:
            return False
        if str(request) in self._usual_writes:
            return sent.input_at is not None or request not in self._background
        # Its address may hold a name that is new in each run. Only the page's own word ties it to the action then.
        return sent.step_input_at is not None and not request.tracks and request not in self._background

    def _is_retry(self, sent: SentRequest) -> bool:
        """Whether the app sends a failed write again by itself, as from a queue at the next page or input."""
        is_the_same = identity_of(sent) in self._failed
        later = self._recorder.sender_of(sent)
        usual = self._usual_actions.get(later.observed.key) if later else None
        if usual is None:
            return is_the_same and sent.is_own
        if is_the_same:
            return self._action.observed.key not in usual.repeats_writes_of
        # Its body may hold the time.
        request = self._recorder.traffic.read(sent)
        return str(request) in self.names and str(request) not in usual.writes and request not in self._background


def _loads_page(sent: SentRequest) -> bool:
    return sent.loads_page or sent.carrier is Carrier.NAVIGATION
