"""Amounts as people type them. One that could mean two things is refused."""

import re
from decimal import Decimal
from fractions import Fraction

from kingas_bankfiles.text import plain, quoted
from kingas_domain.settlement.currencies import DECIMALS

LONGEST = 40

_SIGNS = {
    **dict.fromkeys(("€", "euro", "euros", "eurai", "eurų", "euru"), "EUR"),
    "£": "GBP",
    "zł": "PLN",
    "$": "USD CAD AUD NZD SGD HKD MXN",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
}
_MINUSES = str.maketrans(dict.fromkeys("−‐‑‒–—", "-"))
_UNIT = r"(?:[^\W\d_]+\.?|[€£$¥])"
_AMOUNT = re.compile(rf"([-+]?) ?({_UNIT}?) ?([-+]?) ?([.,]?[0-9](?:[0-9.,' ]*[0-9])?) ?(-?) ?({_UNIT}?)(-?)")
# Nearly every amount is written so, and needs none of the care that the others get.
_USUAL = re.compile(r"(-?[0-9]{1,15})([.,])([0-9]{2})")
_SCIENTIFIC = re.compile(r"[-+]?[0-9]([.,][0-9]+)?e[-+]?[0-9]{1,2}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([ '.,])[0-9]{3}(?:\1[0-9]{3})*")


def currencies_meant(text: str) -> frozenset[str]:
    """Those that a code or a sign can stand for: none if it is neither."""
    word = plain(text).removesuffix(".")
    return frozenset(code for code in _SIGNS.get(word, word.upper()).split() if code in DECIMALS)


def read_amount(cell: str, decimal_mark: str | None) -> tuple[Fraction, str]:
    """Major units, and the currency written beside them, if any. Raises ValueError."""
    if (usual := _USUAL.fullmatch(cell)) and decimal_mark in (None, usual[2]):
        return Fraction(int(usual[1] + usual[3]), 100), ""
    # Excel's two ways to keep a cell as text.
    text = plain(cell).translate(_MINUSES).removeprefix("'").removeprefix('="').removesuffix('"')
    text, bracketed = re.subn(r"^([^()]*)\(([^()]*)\)([^()]*)$", r"\1\2\3", text)
    dash = re.fullmatch(rf"({_UNIT}?) ?- ?({_UNIT}?)", text)
    if dash and currencies_meant(dash[1] + dash[2] or "€"):
        # Accountants write zero as a dash.
        return Fraction(0), dash[1] + dash[2]
    if len(text) <= LONGEST and _SCIENTIFIC.fullmatch(text) and not (bracketed or _has_raised_digit(cell)):
        return _scientific(text, cell), ""
    parts = _AMOUNT.fullmatch(text.strip()) if len(text) <= LONGEST and not _has_raised_digit(cell) else None
    signs = parts[1] + parts[3] + parts[5] + parts[7] + "-" * bracketed if parts else ""
    unit = parts[2] + parts[6] if parts else ""
    if not parts or len(signs) > 1 or (unit and not currencies_meant(unit)):
        raise ValueError(f"{quoted(cell)} is not an amount.")
    size = _number(parts[4], decimal_mark, cell)
    return -size if signs == "-" else size, unit


def _has_raised_digit(cell: str) -> bool:
    """A footnote's mark would otherwise pass for one more digit."""
    return any(char.isnumeric() and not char.isdecimal() for char in cell)


def _scientific(text: str, cell: str) -> Fraction:
    number = Fraction(text.replace(",", "."))
    # From this size on, a spreadsheet switches to an exponent unasked, and drops digits as it does.
    if abs(number) >= 10**11:
        raise ValueError(
            f"{quoted(cell)} may have been rounded. Format the column as numbers, and save again."
        )
    return number


def _number(digits: str, decimal_mark: str | None, cell: str) -> Fraction:
    marks = re.findall("[.,]", digits)
    if decimal_mark is None and marks and marks.count(marks[-1]) == 1:
        decimal_mark = marks[-1]
        if _GROUPED.fullmatch(digits):
            whole, fraction = digits.split(decimal_mark)
            raise ValueError(
                f"{quoted(cell)} is ambiguous: it could be {whole}{fraction}, or {whole} and {fraction} thousandths. "
                "Write it without the thousands mark, or give --decimal-mark."
            )
    whole, _, fraction = digits.partition(decimal_mark) if decimal_mark else (digits, "", "")
    if not re.fullmatch("[0-9]*", fraction if _GROUPED.fullmatch(whole) else whole + fraction):
        given = f" with the decimal mark {quoted(decimal_mark)}" if decimal_mark else ""
        raise ValueError(f"{quoted(cell)} is not an amount{given}.")
    number = Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction}")
    # A program that keeps money in floats writes 0.56 as 0.5600000000000001.
    noisy = len(fraction) >= 10 and len(number.as_tuple().digits) >= 15
    return round(Fraction(number), 8) if noisy else Fraction(number)


def in_minor_units(amount: Fraction, currency: str, cell: str) -> int:
    minor, rest = divmod(amount.numerator * 10 ** DECIMALS[currency], amount.denominator)
    if rest:
        raise ValueError(f"{quoted(cell)} has more decimals than {currency}, which has {DECIMALS[currency]}.")
    return int(minor)
