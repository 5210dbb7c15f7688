"""Running the recorder before a page's own scripts, so that the requests of its loading are seen.

Classic WebDriver has no command for that. Where neither way below works, the recorder starts at the first reading.
"""

from optics.drivers.web.tree import recorder_script
from optics.drivers.webdriver.bidi import BidiSocket
from optics.drivers.webdriver.devtools import try_in_tab
from optics.drivers.webdriver.session import WebDriverSession

NOTES_CHANNEL = "optics-notes"


def preload_in_session(socket: BidiSocket, *, tells_notes: bool) -> None:
    """Install the recorder for the whole session. With `tells_notes`, its notes come as events on `NOTES_CHANNEL`."""
    function = f"""(tell) => {{
        if (tell) Object.defineProperty(window, '__opticsTell', {{ value: tell, configurable: true }});
        {recorder_script()};
    }}"""
    channels = [{"type": "channel", "value": {"channel": NOTES_CHANNEL}}] if tells_notes else []
    socket.call("script.addPreloadScript", functionDeclaration=function, arguments=channels)


def preload_in_tab(session: WebDriverSession) -> None:
    """Install the recorder through the DevTools protocol. This covers the current tab only."""
    try_in_tab(session, "Page.addScriptToEvaluateOnNewDocument", source=recorder_script())
