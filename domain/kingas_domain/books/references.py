"""Creditor references (ISO 11649), by which a bank row names the transfer that it pays."""

import re

from stdnum import iso11649
from stdnum.iso7064 import mod_97_10

from kingas_domain.canonical import digest

MOST_STATEMENTS = MOST_TRANSFERS = 9999

# Banks group a reference in fours, and break a long line anywhere.
_OURS = re.compile(r"R[ -]?F(?:[\s-]{0,2}[0-9]){18}", re.IGNORECASE)


def _club_digits(club: str) -> str:
    return f"{int(digest(club), 16) % 10**8:08}"


def reference_of(club: str, statement: int, transfer: int) -> str:
    """RF, two check digits, eight digits for the club, and four each for the statement and the transfer."""
    body = f"{_club_digits(club)}{statement:04}{transfer:04}"
    return f"RF{mod_97_10.calc_check_digits(body + 'RF')}{body}"


def references_in(text: str) -> list[str]:
    """The references of our length whose check digits are right, without their spaces."""
    found = ("RF" + re.sub("[^0-9]", "", written) for written in _OURS.findall(text))
    return [reference for reference in dict.fromkeys(found) if iso11649.is_valid(reference)]


def statement_named(club: str, reference: str) -> int | None:
    """The number of the statement that a reference from `references_in` names, if it is this club's."""
    return int(reference[12:16]) if reference[4:12] == _club_digits(club) else None
