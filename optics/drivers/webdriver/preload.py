"""Running the recorder before a page's own scripts, so that the requests of its loading are seen.

Classic WebDriver has no command for that. Where neither way below works, the recorder starts at the first reading.
"""

import contextlib
import json

from websocket import WebSocketException, create_connection

from optics.drivers.web.tree import recorder_script
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.session import WebDriverSession

_BIDI_SECONDS = 10
# The vendor prefix of the DevTools command's path, keyed by the capability that identifies Chrome or Edge.
_DEVTOOLS_PREFIXES = {"goog:chromeOptions": "goog", "ms:edgeOptions": "ms"}


def preload_in_session(session: WebDriverSession) -> None:
    """Install the recorder for the whole session through WebDriver BiDi, if the session supports BiDi."""
    address = session.capabilities.get("webSocketUrl")
    if not isinstance(address, str):
        return
    parameters = {"functionDeclaration": f"() => {{ {recorder_script()} }}"}
    with contextlib.suppress(WebSocketException, OSError):
        socket = create_connection(address, _BIDI_SECONDS, suppress_origin=True)
        with contextlib.closing(socket):
            socket.send(json.dumps({"id": 1, "method": "script.addPreloadScript", "params": parameters}))
            socket.recv()


def preload_in_tab(session: WebDriverSession) -> None:
    """Install the recorder through the DevTools protocol. This covers the current tab only."""
    for capability, prefix in _DEVTOOLS_PREFIXES.items():
        if capability in session.capabilities:
            session.add_command("devtools", f"/session/$sessionId/{prefix}/cdp/execute")
            parameters = {"source": recorder_script()}
            with contextlib.suppress(WebDriverError):
                session.send("devtools", cmd="Page.addScriptToEvaluateOnNewDocument", params=parameters)
