"""Whether a host's name means this machine."""

import contextlib
import ipaddress


def is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
