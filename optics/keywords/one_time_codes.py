"""The keyword that gives the code of an authenticator app."""

import re
import time
import warnings
from typing import TYPE_CHECKING, Annotated
from urllib.parse import parse_qs, urlsplit

from optics.errors import Code, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import TEXT, CellType
from optics.keywords.registry import keyword
from optics.variables import Variables

if TYPE_CHECKING:
    from pyotp import TOTP

# Time enough to type the code and send it.
_SECONDS_TO_USE = 5
_UNREADABLE = "this is no key in base32 (the letters A to Z and the digits 2 to 7), and no otpauth://totp/ address."


def _read_secret(cell: str, variables: Variables) -> "TOTP":
    """Every form of the secret is masked from here on, even if it cannot be used."""
    import pyotp

    # The key's length is the app's choice, and not the tester's.
    warnings.filterwarnings("ignore", module=r"pyotp|optics\.keywords\.one_time_codes")
    written = TEXT.read(cell, variables).strip()
    variables.secrets.add(written)
    try:
        is_address = written.lower().startswith("otpauth:")
        key = parse_qs(urlsplit(written).query).get("secret", [""])[0] if is_address else written
        plain_key = re.sub(r"[\s=-]", "", key).upper()
        variables.secrets.add(key.rstrip("="))
        variables.secrets.add(plain_key)
        generator = pyotp.parse_uri(written) if is_address else pyotp.TOTP(plain_key)
        generator.secret = plain_key
        if plain_key and isinstance(generator, pyotp.TOTP) and generator.interval > 0 and generator.now():
            return generator
    except (ValueError, TypeError, ZeroDivisionError):
        # The library's message may quote the secret.
        raise OpticsError(Code.BAD_PARAMETER, _UNREADABLE) from None
    raise OpticsError(Code.BAD_PARAMETER, _UNREADABLE)


@keyword(Group.DATA, Effect.NONE)
def get_one_time_code(
    context: Context, secret: Annotated["TOTP", CellType("text", _read_secret, for_models=False, is_secret=True)]
) -> str:
    """Return the code that an authenticator app would show (TOTP). Keep it with `store_as`.

    `secret` is the key in base32, or the `otpauth://` address in its QR code. If the code is about to expire, the
    step waits for the next.
    """
    seconds_left = secret.interval - time.time() % secret.interval
    if seconds_left < min(_SECONDS_TO_USE, secret.interval / 2):
        time.sleep(seconds_left + 0.01)
    return secret.now()
