"""Holding recorded payments against a bank file's rows."""

from collections import defaultdict
from collections.abc import Sequence

from kingas_domain.books.bank_parties import Parties
from kingas_domain.books.bank_rows import BankRow
from kingas_domain.books.references import references_in
from kingas_domain.books.statements.contents import OrderedTransfer
from kingas_domain.values import Value


class Recorded(Value, frozen=True):
    id: str
    payer: str
    to: str
    amount: int


def rows_of_payments(
    payments: Sequence[Recorded],
    rows: Sequence[BankRow],
    parties: Parties,
    transfers: Sequence[OrderedTransfer],
    since: str,
) -> dict[str, int]:
    """The place of the row that bears out each payment, where one does. No row serves twice.

    It has the payment's amount, and the reference of a transfer between its two parties, or else the IBAN or
    the name of its far party and a day from `since` on. What a treasurer booked a row as is no evidence.
    """
    pairs = {transfer.reference: (transfer.payer, transfer.to) for transfer in transfers}
    waiting: dict[tuple[str, str, int], list[Recorded]] = defaultdict(list)
    for payment in reversed(payments):
        waiting[payment.payer, payment.to, payment.amount].append(payment)
        waiting[payment.payer, "", payment.amount].append(payment)
        waiting["", payment.to, payment.amount].append(payment)
    found: dict[str, int] = {}

    def claim(place: int, payer: str, to: str) -> bool:
        candidates = waiting.get((payer, to, abs(rows[place].amount)), [])
        while candidates and candidates[-1].id in found:
            candidates.pop()
        if candidates:
            found[candidates[-1].id] = place
        return bool(candidates)

    unreferenced = []
    for place, row in enumerate(rows):
        if row.state != "booked":
            continue
        if quoted := [pairs[it] for it in references_in(row.text) if it in pairs]:
            payer, to = quoted[0]
            # A bank keeps the reference when it sends money back.
            if parties.known(row) != {to if row.amount > 0 else payer}:
                claim(place, payer, to)
        elif row.date >= since:
            unreferenced.append(place)
    for place in unreferenced:
        row = rows[place]
        suspects = (parties.by_iban(row), parties.by_name(row), parties.by_part(row))
        accounts = next((it.accounts for it in suspects if it.accounts and it.doubt != "other_name"), set())
        for account in accounts if len(accounts) == 1 else ():
            claim(place, *((account, "") if row.amount > 0 else ("", account)))
    return found
