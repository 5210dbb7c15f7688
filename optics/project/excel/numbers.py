"""Showing a number in one section of a format. The number has no sign, since its section decides that."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import partial
from itertools import takewhile

from optics.project.excel.format_codes import Token

PLACEHOLDERS = ("0", "#", "?")
# A number's text, and whether its digits are all zero, in which case it gets no minus.
Shown = tuple[str, bool]

# Wide enough for the largest number with the most decimals.
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_PLAIN_EXPONENTS = range(-9, 21)


def general(number: Decimal) -> str:
    """The number in full, as the formula bar shows it."""
    number = number.normalize()
    if number.adjusted() in _PLAIN_EXPONENTS:
        return f"{number:f}"
    return f"{number:E}"


def number_writer(tokens: list[Token]) -> Callable[[Decimal], Shown]:
    codes = [token.code for token in tokens]
    if "general" in codes or "@" in codes:
        return partial(_with_general, tokens)
    for at, code in enumerate(codes):
        if code in ("e+", "e-"):
            return partial(_scientific, _Decimals(tokens[:at]), tokens[at], tokens[at + 1 :])
        if code == "/" and _last_run(tokens[:at]) and _denominator(tokens[at + 1 :]):
            return partial(_fraction, tokens[:at], tokens[at + 1 :])
    return _Decimals(tokens).write


def _with_general(tokens: list[Token], number: Decimal) -> Shown:
    return "".join(general(number) if code in ("general", "@") else text for code, text in tokens), not number


class _Decimals:
    """A section such as `$#,##0.00` or `000-0000`."""

    def __init__(self, tokens: list[Token]) -> None:
        self._grouped = False
        self._shift = 2 * sum(token.code == "%" for token in tokens)
        kept = self._without_commas(tokens)
        point = next((at for at, token in enumerate(kept) if token.code == "."), len(kept))
        self._whole = kept[:point]
        self._decimals = kept[point:]
        self.whole_places = _places(self._whole)
        self._places = _places(self._decimals)
        self._step = Decimal(1).scaleb(-self._places)
        if self._places and not self.whole_places:
            self._whole.append(Token("#", "#"))

    def _without_commas(self, tokens: list[Token]) -> list[Token]:
        """A comma between placeholders groups thousands, and one after them divides by a thousand."""
        kept: list[Token] = []
        for at, token in enumerate(tokens):
            if token.code != "," or not kept or kept[-1].code not in (*PLACEHOLDERS, "."):
                kept.append(token)
            elif next((later.code for later in tokens[at:] if later.code != ","), "") in PLACEHOLDERS:
                self._grouped = True
            else:
                self._shift -= 3
        return kept

    def rounded(self, number: Decimal) -> Decimal:
        return number.scaleb(self._shift).quantize(self._step, context=_EXACT)

    def write(self, number: Decimal) -> Shown:
        rounded = self.rounded(number)
        whole, _, decimals = f"{rounded:f}".partition(".")
        text = _whole_digits(self._whole, whole.lstrip("0"), self._grouped)
        text += _decimal_digits(self._decimals, decimals.rstrip("0"))
        return text, not rounded and bool(self._places or self.whole_places)


def _places(tokens: list[Token]) -> int:
    return sum(token.code in PLACEHOLDERS for token in tokens)


def _whole_digits(tokens: list[Token], digits: str, grouped: bool = False) -> str:
    """Fill the placeholders from the right. The first takes all the digits that are left."""
    pieces: list[str] = []
    places_left = _places(tokens)
    written = 0
    for code, text in reversed(tokens):
        if code not in PLACEHOLDERS:
            pieces.append(text)
            continue
        places_left -= 1
        cut = -1 if places_left else 0
        digits, taken = digits[:cut], digits[cut:]
        for digit in reversed(taken or _padding(code)):
            pieces.append(f"{digit}," if grouped and written and written % 3 == 0 else digit)
            written += 1
    return "".join(reversed(pieces))


def _decimal_digits(tokens: list[Token], digits: str) -> str:
    remaining = iter(digits)
    return "".join(next(remaining, _padding(code)) if code in PLACEHOLDERS else text for code, text in tokens)


def _padding(placeholder: str) -> str:
    # The space that `?` adds only lines up a column.
    return "0" if placeholder == "0" else ""


def _scientific(mantissa: _Decimals, mark: Token, exponent_tokens: list[Token], number: Decimal) -> Shown:
    # With several whole digits, as in `##0.0E+0`, the exponent is a multiple of their count.
    step = max(mantissa.whole_places, 1)
    exponent = 0
    if number:
        exponent = number.adjusted() // step * step + (0 if mantissa.whole_places else 1)
    if mantissa.rounded(number.scaleb(-exponent)) >= 10**mantissa.whole_places:
        exponent += step
    text, is_zero = mantissa.write(number.scaleb(-exponent))
    sign = "-" if exponent < 0 else mark.text[1].strip("-")
    return text + mark.text[0] + sign + _whole_digits(exponent_tokens, str(abs(exponent))), is_zero


def _last_run(tokens: list[Token]) -> list[Token]:
    """The placeholders with which the tokens end."""
    return list(takewhile(lambda token: token.code in PLACEHOLDERS, reversed(tokens)))[::-1]


def _denominator(tokens: list[Token]) -> str:
    """The placeholders or the fixed number with which the tokens start."""
    return "".join(takewhile(lambda text: len(text) == 1 and text in "#?0123456789", (text for _, text in tokens)))


def _fraction(before: list[Token], after: list[Token], number: Decimal) -> Shown:
    numerator_tokens = _last_run(before)
    whole_tokens = before[: -len(numerator_tokens)]
    written = _denominator(after)
    suffix = "".join(token.text for token in after[len(written) :])
    if written.isdigit() and int(written):
        denominator = int(written)
    else:
        denominator = Fraction(number).limit_denominator(10 ** len(written) - 1).denominator
    numerator = int((number * denominator).to_integral_value(ROUND_HALF_UP))
    is_zero = not numerator
    whole = 0
    if _places(whole_tokens):
        whole, numerator = divmod(numerator, denominator)
        if not numerator:
            return _whole_digits(whole_tokens, str(whole)).rstrip() + suffix, is_zero
    start = _whole_digits(whole_tokens, str(whole or "")).lstrip()
    return f"{start}{_whole_digits(numerator_tokens, str(numerator))}/{denominator}{suffix}", is_zero
