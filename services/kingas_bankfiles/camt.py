"""An ISO 20022 bank statement, camt.053, in any of its versions."""

from collections.abc import Iterator
from datetime import date
from io import StringIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from kingas_bankfiles.amounts import in_minor_units, read_amount
from kingas_bankfiles.text import quoted
from kingas_domain import Unreadable
from kingas_domain.books.bank_rows import BankRow
from kingas_domain.settlement.currencies import read_currency


def read_camt(text: str) -> list[BankRow]:
    """A row's number is that of its entry. Raises `Unreadable`."""
    rows: list[BankRow] = []
    for number, entry in enumerate(_entries(text), start=1):
        try:
            rows += _rows(number, entry)
        except ValueError as error:
            raise Unreadable(f"Entry {number}: {error}") from None
    return rows


def _entries(text: str) -> Iterator[Element]:
    """Each is dropped once read. With a whole tree in memory, the garbage collector would hold up a node's moves."""
    path: list[str] = []
    is_statement = False
    try:
        for event, element in iterparse(StringIO(text.lstrip()), ("start", "end"), forbid_dtd=True):
            if event == "start":
                path.append(element.tag.rpartition("}")[2])
                continue
            if path[-3:] == ["BkToCstmrStmt", "Stmt", "Ntry"]:
                yield element
                element.clear()
            is_statement |= path.pop() == "BkToCstmrStmt"
    except DefusedXmlException:
        raise Unreadable("Its XML has a DOCTYPE or entities, which no bank statement has.") from None
    except ParseError as error:
        raise Unreadable(f"Its XML is broken: {error}.") from None
    if not is_statement:
        raise Unreadable("It is XML, but not a camt.053 statement. Ask the bank for ISO 20022 camt.053.")


def _all(element: Element, path: str) -> list[Element]:
    """Each version has a namespace of its own, so any will do."""
    return element.findall("/".join("{*}" + step for step in path.split("/")))


def _text(element: Element, *paths: str) -> str:
    """What the first of these paths that holds any text holds."""
    for path in paths:
        if text := " ".join(word for found in _all(element, path) for word in (found.text or "").split()):
            return text
    return ""


def _amount(element: Element, *paths: str) -> tuple[int, str] | None:
    for path in paths:
        for found in _all(element, path):
            figure, currency = found.text or "", read_currency(found.get("Ccy", ""))
            if (amount := read_amount(figure, ".")[0]) < 0:
                raise ValueError(f"{quoted(figure)} is negative, which no amount in camt.053 is.")
            return in_minor_units(amount, currency, figure), currency
    return None


def _rows(number: int, entry: Element) -> Iterator[BankRow]:
    if not (total := _amount(entry, "Amt")):
        raise ValueError("It has no amount.")
    booked = _text(entry, "Sts/Cd", "Sts") in ("BOOK", "")
    written = _text(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")
    if not (booked or written):
        return
    try:
        day = date.fromisoformat(written[:10]).isoformat()
    except ValueError:
        raise ValueError(f"{quoted(written)} is not a date." if written else "It has no date.") from None
    details = _all(entry, "NtryDtls/TxDtls")
    if len(details) > 1:
        # The bank has booked several payments as one entry.
        parts = [(detail, _amount(detail, "Amt", "AmtDtls/TxAmt/Amt")) for detail in details]
    else:
        parts = [(details[0] if details else entry, total)]
    for detail, money in parts:
        if money is None:
            raise ValueError("It holds several payments, and not the amount of each.")
        direction = _text(detail, "CdtDbtInd") or _text(entry, "CdtDbtInd")
        if direction not in ("CRDT", "DBIT"):
            raise ValueError("It is marked as neither CRDT nor DBIT.")
        returned = _text(entry, "RvslInd") in ("true", "1") or bool(_all(detail, "RtrInf"))
        party = "RltdPties/Dbtr" if direction == "CRDT" else "RltdPties/Cdtr"
        texts = (_text(detail, "RmtInf/Strd/CdtrRefInf/Ref"), _text(detail, "RmtInf/Ustrd"))
        yield BankRow(
            row=number,
            date=day,
            amount=money[0] if direction == "CRDT" else -money[0],
            currency=money[1],
            name=_text(detail, f"{party}/Nm", f"{party}/Pty/Nm"),
            iban=_text(detail, f"{party}Acct/Id/IBAN"),
            text=" ".join(filter(None, texts)) or _text(detail, "AddtlTxInf") or _text(entry, "AddtlNtryInf"),
            state="returned" if returned else "booked" if booked else "pending",
        )
