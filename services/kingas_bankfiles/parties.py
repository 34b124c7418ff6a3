"""The other party of a row, where a bank gives it among other words."""

import re

from msgspec.structs import replace
from stdnum import iban

from kingas_bankfiles.layouts import PAYEE_IN_TEXT, PAYER_IN_TEXT, PURPOSE_IN_TEXT
from kingas_domain.books.bank_rows import BankRow

# A creditor's reference has the same form, with RF for the country.
IBAN = re.compile(r"\b(?!RF)[A-Z]{2}[0-9]{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)\b")


def iban_in(text: str) -> str:
    """The first, without spaces. After one that is written in groups, a short word may look like one more."""
    found = IBAN.search(" ".join(text.upper().split()))
    groups = found[0].split() if found else []
    written = ["".join(groups[:count]) for count in range(len(groups), 2, -1)]
    return next(filter(iban.is_valid, written), "".join(groups))


def with_party(row: BankRow) -> BankRow:
    """Takes an IBAN out of the name's cell, and a missing name out of the description."""
    if found := IBAN.search(row.name):
        name = row.name[: found.start()] or row.name[found.end() :]
        row = replace(row, name=name.strip(" \n|,;/()"), iban=row.iban or iban_in(row.name))
    for pattern in () if row.name else PAYER_IN_TEXT if row.amount > 0 else PAYEE_IN_TEXT:
        if found := re.search(pattern, row.text):
            purpose = re.search(PURPOSE_IN_TEXT, row.text)
            beside = row.text[found.end() : purpose.start() if purpose else None]
            text = purpose[1] if purpose else row.text
            return replace(row, name=found["name"], iban=row.iban or iban_in(beside), text=text)
    return row
