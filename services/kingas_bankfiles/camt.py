"""ISO 20022 statements (camt.053), reports (camt.052) and notifications (camt.054), in any version."""

from datetime import date

from kingas_bankfiles.amounts import in_minor_units, read_amount
from kingas_bankfiles.dates import local_day
from kingas_bankfiles.markup import XmlWalker
from kingas_bankfiles.parties import iban_in
from kingas_bankfiles.text import quoted
from kingas_domain import Unreadable
from kingas_domain.books.bank_rows import LONGEST_TEXT, MOST_ROWS, BankRow, RowState, words_of
from kingas_domain.settlement.currencies import read_currency

_REPORTS = (["BkToCstmrStmt", "Stmt"], ["BkToCstmrAcctRpt", "Rpt"], ["BkToCstmrDbtCdtNtfctn", "Ntfctn"])
_AMOUNTS = ("Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt")
_STATES: dict[str, RowState] = {"": "booked", "BOOK": "booked", "BOOKED": "booked"}
_STATES |= dict.fromkeys(("PDNG", "INFO", "FUTR"), "pending")
# The codes of a returned transfer, a cancelled one, and an unpaid direct debit.
_RETURNS = ("RRTN", "RPCR", "UPDD")


class _Texts(dict[str, str]):
    """What an element holds, by the paths below it. An amount's currency is under `@` and its path."""

    def add(self, path: str, text: str) -> None:
        self[path] = " ".join(f"{self.get(path, '')} {text}".split())[:LONGEST_TEXT]

    def first(self, *paths: str) -> str:
        return next(filter(None, map(self.get, paths)), "")

    def amounts(self) -> dict[str, int]:
        """By currency, each from the best path that has it. Raises ValueError."""
        amounts: dict[str, int] = {}
        for path in filter(self.get, _AMOUNTS):
            figure, currency = self[path], read_currency(self.first("@" + path))
            if (amount := read_amount(figure, ".")[0]) < 0:
                raise ValueError(f"{quoted(figure)} is negative, which no amount in camt is.")
            if currency not in amounts:
                amounts[currency] = in_minor_units(amount, currency, figure)
                if path == "Amt":
                    break
        return amounts


class CamtReader(XmlWalker):
    """A row's number is that of its entry, counted on through all the files that are read."""

    def __init__(self, time_zone: str) -> None:
        super().__init__()
        self._time_zone = time_zone
        self._entries = self._payments = 0
        self._rows: list[BankRow] = []
        self._pieces: list[str] = []
        self._kind = self._own_iban = ""
        # The length of `path` at the open entry, and at its open payment.
        self._entry_depth = self._detail_depth = 0
        self._entry, self._details = _Texts(), list[_Texts]()

    def read(self, xml: bytes | str) -> list[BankRow]:
        """Raises `Unreadable`."""
        self._rows, self._kind = [], ""
        self.walk(xml)
        if not self._kind:
            raise Unreadable(
                "It is XML, but not a camt.053, camt.052 or camt.054. Ask the bank for camt.053."
            )
        return self._rows

    def opened(self, attributes: dict[str, str]) -> None:
        path, self._pieces = self.path, []
        if not self._entry_depth:
            if path[-2:] in _REPORTS:
                self._kind, self._own_iban = path[-1], ""
            elif path[-1] == "Ntry" and path[-3:-1] in _REPORTS:
                self._entry_depth, self._entry, self._details = len(path), _Texts(), []
                self._entries += 1
                self._count()
        elif path[-1] == "TxDtls" and len(path) == self._entry_depth + 2:
            if self._details:
                self._count()
            self._detail_depth = len(path)
            self._details.append(_Texts())
        elif "Ccy" in attributes:
            self._keep(attributes["Ccy"], "@")

    def text(self, text: str) -> None:
        self._pieces.append(text)

    def closed(self) -> None:
        text, self._pieces = "".join(self._pieces).strip(), []
        if len(self.path) == self._entry_depth:
            self._entry_depth = 0
            try:
                self._rows += self._entry_rows()
            except ValueError as error:
                raise Unreadable(f"Entry {self._entries}: {error}") from None
        elif len(self.path) == self._detail_depth:
            self._detail_depth = 0
        elif text and self._entry_depth:
            self._keep(text)
        elif self.path[-3:] == ["Acct", "Id", "IBAN"]:
            self._own_iban = iban_in(text[:100])

    def _count(self) -> None:
        self._payments += 1
        if self._payments > MOST_ROWS:
            raise Unreadable(f"It has more than {MOST_ROWS:,} rows.")

    def _keep(self, text: str, prefix: str = "") -> None:
        below = self.path[self._detail_depth or self._entry_depth :]
        if len(below) <= 6:
            (self._details[-1] if self._detail_depth else self._entry).add(prefix + "/".join(below), text)

    def _entry_rows(self) -> list[BankRow]:
        entry, details = self._entry, self._details
        state = _STATES.get(entry.first("Sts/Cd", "Sts", "Sts/Prtry").upper(), "unclear")
        written = entry.first("BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")
        if state == "pending" and not written:
            return []
        try:
            day = local_day(date.fromisoformat(written[:10]), written, self._time_zone).isoformat()
        except ValueError:
            raise ValueError(f"{quoted(written)} is not a date." if written else "It has no date.") from None
        is_batch = len(details) > 1 or entry.first("NtryDtls/Btch/NbOfTxs") not in ("", "1")
        only = details[0] if details and not is_batch else _Texts()
        if not (totals := entry.amounts() or only.amounts()):
            raise ValueError("It has no amount.")
        currency, total = next(iter(totals.items()))
        parts = [(only, total * _sign(entry, only))]
        if is_batch:
            # Payments that do not add up to what was booked, in its currency, cannot be shared out.
            shares = [(it, it.amounts().get(currency, 0) * _sign(it, entry)) for it in details]
            if all(amount for _, amount in shares) and sum(amount for _, amount in shares) == parts[0][1]:
                parts = shares
        return [self._row(detail, day, amount, currency, state) for detail, amount in parts]

    def _row(self, detail: _Texts, day: str, amount: int, currency: str, state: RowState) -> BankRow:
        entry = self._entry
        returned = (
            entry.first("RvslInd") in ("true", "1")
            or entry.first("BkTxCd/Domn/Fmly/SubFmlyCd") in _RETURNS
            or any(path.startswith("RtrInf/") for path in detail)
        )
        roles = ["Dbtr", "Cdtr"] if amount > 0 else ["Cdtr", "Dbtr"]
        # A return may keep the roles of the payment that it undoes.
        parties = [_party(detail, role) for role in (roles if returned else roles[:1])]
        if parties[0][1] == self._own_iban != "":
            parties = [_party(detail, roles[1])]
        name, iban = next(filter(any, parties), ("", ""))
        numbers = {
            "payment": detail.first("Refs/AcctSvcrRef"),
            "entry": entry.first("AcctSvcrRef"),
            "transaction": detail.first("Refs/TxId"),
            "end to end": detail.first("Refs/EndToEndId"),
        }
        kind = next((kind for kind, it in numbers.items() if it not in ("", "NOTPROVIDED")), None)
        texts = map(detail.first, ("RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Ustrd", "RmtInf/Strd/AddtlRmtInf"))
        return BankRow(
            row=self._entries,
            date=day,
            amount=amount,
            currency=currency,
            name=name,
            iban="" if iban == self._own_iban else iban,
            text=" ".join(filter(None, texts)) or detail.first("AddtlTxInf") or entry.first("AddtlNtryInf"),
            state="returned" if returned else state,
            number=(f"{self._kind} {kind}", numbers[kind]) if kind else None,
        )


def _sign(*marked: _Texts) -> int:
    direction = next(filter(None, (texts.first("CdtDbtInd") for texts in marked)), "")
    if direction not in ("CRDT", "DBIT"):
        raise ValueError("It is marked as neither CRDT nor DBIT.")
    return 1 if direction == "CRDT" else -1


def _party(detail: _Texts, role: str) -> tuple[str, str]:
    """A name and an IBAN. If the money went through somebody else, the account is not the party's."""
    name, ultimate = (
        detail.first(f"RltdPties/{it}/Nm", f"RltdPties/{it}/Pty/Nm") for it in (role, f"Ultmt{role}")
    )
    if ultimate and name and set(words_of(ultimate)) != set(words_of(name)):
        return ultimate, ""
    account = f"RltdPties/{role}Acct/Id"
    return name or ultimate, iban_in(detail.first(f"{account}/IBAN", f"{account}/Othr/Id"))
