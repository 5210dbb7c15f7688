"""The capabilities that real sites need, such as credentials and a time zone. They are named as in Playwright.

Each is read into plain data of one shape, which reads as itself again. No message shows a value that may be a secret.
"""

import math
import re
from collections.abc import Collection, Mapping
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from optics.project.origins import origin_of
from optics.project.settings import Section, Texts
from optics.project.time_zones import zone_named, zone_suggestion
from optics.words import did_you_mean

EVERY_ORIGIN = "*"
_PERMISSIONS = (
    "accelerometer ambient-light-sensor background-sync camera clipboard-read clipboard-write geolocation gyroscope "
    "local-fonts local-network-access magnetometer microphone midi midi-sysex notifications payment-handler "
    "persistent-storage push screen-wake-lock storage-access"
)
_PROXY_SCHEMES = ("http", "https", "socks4", "socks5")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t -~]*")
# A browser refuses to send a request in which one of these was replaced.
_BROWSERS_HEADERS = ("host", "content-length", "connection", "transfer-encoding", "upgrade", "proxy-authorization")
_RANGES = {"latitude": (-90, 90), "longitude": (-180, 180), "accuracy": (0, math.inf)}


def _texts_by_name(value: object, known: Collection[str], required: Collection[str], example: str) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise ValueError(f"should be written as {example}")
    for name, inner in value.items():
        if name not in known:
            # In `{ana:hunter2}` the name is the password.
            raise ValueError(f"takes only {', '.join(known)}.{did_you_mean(str(name), known)}")
        if isinstance(inner, Mapping | list):
            raise ValueError(f"should have plain text as its {name}")
    texts = {name: str(inner) for name, inner in value.items() if inner is not None}
    for name in required:
        if name not in texts:
            raise ValueError(f"needs its {name}, as in {example}")
    return texts


def _origin(written: str) -> str:
    origin = origin_of(written)
    if not origin or "*" in origin:
        raise ValueError("should name a site by its whole origin, such as https://staging.example.com")
    return origin


def read_credentials(value: object) -> list[dict[str, str]]:
    return [_one_of_credentials(each) for each in (value if isinstance(value, list) else [value])]


def _one_of_credentials(value: object) -> dict[str, str]:
    if isinstance(value, str) and ":" in value:
        value = dict(zip(("username", "password"), value.split(":", 1), strict=True))
    required = ("username", "password")
    credentials = _texts_by_name(value, (*required, "origin", "send"), required, "{username: ana, password: ...}")
    # In Playwright too, `send` has no say in what a browser does.
    credentials.pop("send", None)
    if "origin" in credentials:
        credentials["origin"] = _origin(credentials["origin"])
    return credentials


def read_headers(value: object) -> dict[str, str]:
    if not isinstance(value, Mapping) or any(isinstance(inner, Mapping | list) for inner in value.values()):
        raise ValueError("should hold `Name: value` lines, with a space after each colon")
    headers = {str(name): "" if inner is None else str(inner).strip() for name, inner in value.items()}
    for name, text in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError("has a name with a space, a colon, a line break or the like, which no header may have")
        if name.lower() in _BROWSERS_HEADERS:
            raise ValueError(f"cannot set {name}, which is the browser's own")
        if not _HEADER_VALUE.fullmatch(text):
            raise ValueError(f"has a line break, or a character outside ASCII, in the value of {name}")
    return headers


def read_proxy(value: object) -> dict[str, str]:
    if isinstance(value, str):
        value = {"server": value}
    if isinstance(value, Mapping) and isinstance(value.get("bypass"), list):
        value = {**value, "bypass": ",".join(map(str, value["bypass"]))}
    proxy = _texts_by_name(value, ("server", "bypass", "username", "password"), ("server",), "http://host:3128")
    server = proxy["server"].strip()
    try:
        parts = urlsplit(server if "://" in server else f"http://{server}")
        is_usable = parts.scheme in _PROXY_SCHEMES and parts.hostname and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        is_usable = False
    if not is_usable or parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("should be an address such as http://host:3128, with any / ? or # in a password encoded")
    if parts.username:
        proxy = {"username": unquote(parts.username), "password": unquote(parts.password or ""), **proxy}
    if "username" in proxy and parts.scheme.startswith("socks"):
        raise ValueError("cannot sign in to a SOCKS proxy, since browsers do not")
    return proxy | {"server": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"}


def is_webdriver_proxy(name: str, value: object) -> bool:
    """Whether it is WebDriver's standard capability of the same name, which goes to the server as it is."""
    return name == "proxy" and isinstance(value, Mapping) and "proxyType" in value


def _time_zone(name: str) -> str:
    if zone := zone_named(name):
        return zone
    raise ValueError(f"should name a time zone, such as Europe/Berlin.{zone_suggestion(name)}")


def _place(value: object) -> dict[str, float]:
    if isinstance(value, str):
        value = value.split(",")
    if isinstance(value, list | tuple) and len(value) == 2:
        value = {"latitude": value[0], "longitude": value[1]}
    written = _texts_by_name(value, _RANGES, ("latitude", "longitude"), "{latitude: 52.52, longitude: 13.4}")
    return {name: _coordinate(name, text) for name, text in written.items()}


def _coordinate(name: str, text: str) -> float:
    lowest, highest = _RANGES[name]
    if not re.fullmatch(r"\s*[-+]?\d*\.?\d+(e-\d+)?\s*", text) or not lowest <= float(text) <= highest:
        limits = f"from {lowest} to {highest}" if math.isfinite(highest) else f"of {lowest} or more"
        raise ValueError(f"should have a number {limits} as its {name}")
    return float(text)


def _permissions(written: list[str]) -> list[str]:
    known = _PERMISSIONS.split()
    names = [name.strip().lower().replace("_", "-") for each in written for name in each.split(",") if name.strip()]
    for name in names:
        if name not in known:
            fix = did_you_mean(name, known) or f" Use: {', '.join(known)}"
            raise ValueError(f"has the unknown permission '{name}'.{fix}")
    return names


def _origins(written: list[str]) -> list[str]:
    return [each if each == EVERY_ORIGIN else _origin(each) for each in written]


def _hyphenated(value: object) -> object:
    return re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else value


class SiteOptions(Section):
    ignore_https_errors: bool = False
    http_credentials: Annotated[list[dict[str, str]], BeforeValidator(read_credentials)] = Field(
        default_factory=list, repr=False
    )
    extra_http_headers: Annotated[dict[str, str], BeforeValidator(read_headers)] = Field(
        default_factory=dict, repr=False
    )
    trusted_origins: Annotated[Texts, AfterValidator(_origins)] = Field(default_factory=list)
    proxy: Annotated[dict[str, str], BeforeValidator(read_proxy)] | None = Field(default=None, repr=False)
    timezone_id: Annotated[str, AfterValidator(_time_zone)] | None = None
    geolocation: Annotated[dict[str, float], BeforeValidator(_place)] | None = None
    permissions: Annotated[Texts, AfterValidator(_permissions)] | None = None
    color_scheme: Annotated[Literal["light", "dark", "no-preference"], BeforeValidator(_hyphenated)] | None = None

    @property
    def granted_permissions(self) -> list[str]:
        """A place is of no use to a page that may not ask for it."""
        if self.permissions is None:
            return ["geolocation"] if self.geolocation else []
        return self.permissions
