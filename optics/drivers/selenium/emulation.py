"""Giving a browser its time zone, place, permissions and colour scheme, for which WebDriver has no capability."""

from typing import Any

from optics.drivers.webdriver.bidi import BidiSocket, Message
from optics.errors import Code, OpticsError
from optics.project.site_options import SiteOptions

# Where Chromium's name is not the web's own.
_CHROMIUM_PERMISSIONS = {
    "accelerometer": "sensors",
    "ambient-light-sensor": "sensors",
    "background-sync": "backgroundSync",
    "camera": "videoCapture",
    "clipboard-read": "clipboardReadWrite",
    "clipboard-write": "clipboardSanitizedWrite",
    "gyroscope": "sensors",
    "local-fonts": "localFonts",
    "local-network-access": "localNetworkAccess",
    "magnetometer": "sensors",
    "microphone": "audioCapture",
    "midi-sysex": "midiSysex",
    "payment-handler": "paymentHandler",
    "persistent-storage": "durableStorage",
    "push": "notifications",
    "screen-wake-lock": "wakeLockScreen",
    "storage-access": "storageAccess",
}
_FIREFOX_PERMISSIONS: dict[str, dict[str, Any]] = {
    "camera": {"permissions.default.camera": 1},
    "clipboard-read": {"dom.events.testing.asyncClipboard": True},
    "clipboard-write": {"dom.events.testing.asyncClipboard": True},
    "geolocation": {"permissions.default.geo": 1},
    "microphone": {"permissions.default.microphone": 1},
    "notifications": {"permissions.default.desktop-notification": 1},
    "push": {"permissions.default.desktop-notification": 1},
}
_ATTACH_TO_NEW = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


def emulate_in_chromium(devtools: BidiSocket, options: SiteOptions) -> None:
    """Raises BidiError."""
    if names := [_CHROMIUM_PERMISSIONS.get(name, name) for name in options.granted_permissions]:
        devtools.call("Browser.grantPermissions", permissions=names)
    commands = _commands_for_each_tab(options)
    if not commands:
        return

    def prepare(name: str, event: Message) -> None:
        if name != "Target.attachedToTarget":
            return
        # A frame of another site is a target too, and waits as a new tab does.
        frames = {**_ATTACH_TO_NEW, "filter": [{"type": "iframe"}]}
        for method, parameters in (commands | {"Target.setAutoAttach": frames}).items():
            devtools.send_to(event["sessionId"], method, **parameters)
        devtools.send_to(event["sessionId"], "Runtime.runIfWaitingForDebugger")

    devtools.listeners.append(prepare)
    devtools.call("Target.setAutoAttach", **_ATTACH_TO_NEW, filter=[{"type": "page"}])


def _commands_for_each_tab(options: SiteOptions) -> dict[str, Message]:
    commands: dict[str, Message] = {}
    if options.timezone_id:
        commands["Emulation.setTimezoneOverride"] = {"timezoneId": options.timezone_id}
    if options.geolocation:
        commands["Emulation.setGeolocationOverride"] = {"accuracy": 0, **options.geolocation}
    if options.color_scheme:
        feature = {"name": "prefers-color-scheme", "value": options.color_scheme}
        commands["Emulation.setEmulatedMedia"] = {"features": [feature]}
    return commands


def emulate_in_firefox(bidi: BidiSocket, options: SiteOptions) -> None:
    """The rest is in `firefox_preferences`. Raises BidiError."""
    if options.timezone_id:
        bidi.call("emulation.setTimezoneOverride", timezone=options.timezone_id, userContexts=["default"])
    if options.geolocation:
        bidi.call("emulation.setGeolocationOverride", coordinates=options.geolocation, userContexts=["default"])


def firefox_preferences(options: SiteOptions) -> dict[str, Any]:
    preferences: dict[str, Any] = {}
    for name in options.granted_permissions:
        if name not in _FIREFOX_PERMISSIONS:
            fix = f"It can grant {', '.join(_FIREFOX_PERMISSIONS)}."
            raise OpticsError(Code.DRIVER_DID_NOT_START, f"Firefox cannot grant the permission '{name}'. {fix}")
        preferences |= _FIREFOX_PERMISSIONS[name]
    if options.color_scheme:
        preferences["layout.css.prefers-color-scheme.content-override"] = 0 if options.color_scheme == "dark" else 1
    if options.proxy:
        # As under Playwright, an address on this machine goes through the proxy too.
        preferences["network.proxy.allow_hijacking_localhost"] = True
    return preferences
