"""The cookies of every site, shaped as in Playwright. Classic WebDriver reaches only those of the current page."""

from typing import Any

from optics.drivers.webdriver.bidi import BidiSocket

Cookie = dict[str, Any]

_PLAIN_FIELDS = ("name", "domain", "path", "httpOnly", "secure")


def read_through_devtools(socket: BidiSocket) -> list[Cookie]:
    fields = (*_PLAIN_FIELDS, "value", "expires", "sameSite", "partitionKey")
    cookies = socket.call("Storage.getCookies")["cookies"]
    return [{name: cookie[name] for name in fields if name in cookie} for cookie in cookies]


def write_through_devtools(socket: BidiSocket, cookies: list[Cookie]) -> None:
    socket.call("Storage.setCookies", cookies=cookies)


def read_through_bidi(socket: BidiSocket) -> list[Cookie]:
    cookies = []
    for found in socket.call("storage.getCookies")["cookies"]:
        cookie = {name: found[name] for name in _PLAIN_FIELDS}
        cookie |= {"value": found["value"]["value"], "expires": found.get("expiry", -1)}
        if found["sameSite"] != "default":
            cookie["sameSite"] = found["sameSite"].title()
        cookies.append(cookie)
    return cookies


def write_through_bidi(socket: BidiSocket, cookies: list[Cookie]) -> None:
    for cookie in cookies:
        written = {name: cookie[name] for name in _PLAIN_FIELDS}
        written["value"] = {"type": "string", "value": cookie["value"]}
        if "sameSite" in cookie:
            written["sameSite"] = cookie["sameSite"].lower()
        if cookie["expires"] > 0:
            written["expiry"] = int(cookie["expires"])
        socket.call("storage.setCookie", cookie=written)
