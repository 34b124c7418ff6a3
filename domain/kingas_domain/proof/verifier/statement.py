"""Checking a statement offline: its signature, its names, its sums and its transfers."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal

from msgspec import ValidationError, convert

from kingas_domain.books.debts import Debt, Debts
from kingas_domain.books.ledger import ledger_stream
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.references import reference_of
from kingas_domain.books.statements.contents import FORMAT, Contents, head_of, name_hash
from kingas_domain.proof.verifier.strict_json import Unreadable, quote
from kingas_domain.proof.verifier.verdict import counted
from kingas_domain.receipt import Receipt, is_signed
from kingas_domain.settlement.currencies import DECIMALS
from kingas_domain.values import Value


class _Beside(Value, frozen=True):
    receipt: Receipt
    names: dict[str, str | None]
    name_salts: dict[str, str]


class StatementFile(Value, frozen=True):
    """A statement as it was read. Nothing is verified yet."""

    contents: Contents
    receipt: Receipt
    names: dict[str, str | None]
    name_salts: dict[str, str]


class StatementCheck(Value, frozen=True):
    name: Literal["receipt", "names", "balances", "transfers"]
    ok: bool
    detail: str


class StatementVerdict(Value, frozen=True):
    """`checks` ends at the one that failed."""

    ok: bool
    statement: str
    checks: tuple[StatementCheck, ...]
    signer: str
    signer_proven: bool
    notes: tuple[str, ...]


def is_statement(document: object) -> bool:
    return isinstance(document, dict) and document.get("format") == FORMAT


def read_statement(document: Any) -> StatementFile:
    """From parsed JSON. Raises `Unreadable`."""
    try:
        contents, beside = convert(document, Contents), convert(document, _Beside)
    except ValidationError as error:
        raise Unreadable(f"It is not a whole statement. {error}.") from None
    if contents.currency not in DECIMALS:
        raise Unreadable(f"It is in the unknown currency {quote(contents.currency)}.")
    return StatementFile(contents, beside.receipt, beside.names, beside.name_salts)


def verify_statement(file: StatementFile, keys: Collection[str] = ()) -> StatementVerdict:
    contents, checks = file.contents, list[StatementCheck]()
    named = counted(sum(name is not None for name in file.names.values()), "name")
    signed = (
        f"Signed at {file.receipt.at}, and rests on entry {contents.checkpoint.seq} of the club's ledger."
    )
    for passed, faults in (
        (StatementCheck("receipt", True, signed), _of_receipt(file, keys)),
        (StatementCheck("names", True, f"{named} as at the close."), _of_names(file)),
        (StatementCheck("balances", True, "Every balance adds up."), _of_balances(contents)),
        (
            StatementCheck("transfers", True, "The transfers clear exactly what is due."),
            _of_transfers(contents),
        ),
    ):
        fault = next(faults, None)
        checks.append(passed if fault is None else StatementCheck(passed.name, False, fault))
        if fault:
            break
    ok = checks[-1].ok
    notes = tuple(_notes(contents, keys)) if ok else ()
    return StatementVerdict(ok, contents.id, tuple(checks), file.receipt.key, ok and bool(keys), notes)


def _notes(contents: Contents, keys: Collection[str]) -> Iterator[str]:
    if contents.extract_for:
        yield "This is one member's extract, not the whole statement."
    if contents.left_out:
        yield f"It leaves out {counted(len(contents.left_out), 'sheet')} of its period, not confirmed in time."
    if not keys:
        yield "Without --key, nothing shows whose signature this is."
    yield "Whether a transfer is paid is not signed. `kingas audit --club` holds the figures against the ledger."


def _of_receipt(file: StatementFile, keys: Collection[str]) -> Iterator[str]:
    receipt, checkpoint = file.receipt, file.contents.checkpoint
    stream, head = head_of(file.contents)
    if not is_signed(receipt):
        yield "The signature is not good."
    if (receipt.stream, receipt.seq, receipt.hash) != (stream, head.seq, head.hash):
        yield "The statement is not the one that was signed: it has been changed."
    if keys and receipt.key not in keys:
        yield f"It is signed by {receipt.key}, which is not a key that you trust."
    if not is_signed(checkpoint) or checkpoint.stream != ledger_stream(file.contents.club):
        yield "Its checkpoint is not a signed checkpoint of this club's ledger."


def _of_names(file: StatementFile) -> Iterator[str]:
    for account, name in file.names.items():
        signed = file.contents.name_hashes.get(account)
        if name is not None and name_hash(file.name_salts.get(account, ""), name) != signed:
            yield f"The name of {quote(account)} is not the one that was signed."


def _of_balances(contents: Contents) -> Iterator[str]:
    corrected = Counter[str]()
    for posting in (it for correction in contents.corrections for it in correction.postings):
        corrected[posting.account] += posting.amount
    for it in contents.balances:
        if (
            it.opening + it.played + it.corrections + it.paid != it.closing
            or it.closing + it.paid_since != it.due
        ):
            yield f"The balance of {quote(it.account)} does not add up."
        if corrected[it.account] != it.corrections:
            yield f"The corrections of {quote(it.account)} are not those that are listed."
    for column in () if contents.extract_for else ("opening", "played", "corrections", "paid", "paid_since"):
        if excess := sum(getattr(balance, column) for balance in contents.balances):
            yield f"The column `{column}` sums to {excess:+}, not to zero."


def _of_transfers(contents: Contents) -> Iterator[str]:
    debts, pairs = Debts(contents.debts or ()), set[tuple[str, str]]()
    for place, transfer in enumerate(contents.transfers, start=1):
        pair, is_netted = (transfer.payer, transfer.to), contents.nets(transfer)
        if (
            transfer.amount <= 0
            or pair in pairs
            or (is_netted and contents.settles_with == "house" and HOUSE not in pair)
        ):
            yield f"Transfer {place} is not one that this club would ask for."
        if not is_netted and transfer.amount > debts.between(*pair):
            yield f"Transfer {place} is above what its payer owes its payee."
        if not contents.extract_for and transfer.reference != reference_of(
            contents.club, contents.number, place
        ):
            yield f"Transfer {place} has the wrong reference."
        pairs.add(pair)
    yield from _unless_cleared(contents, contents.transfers, "transfers")
    # An extract lacks the debts that were netted.
    if contents.debts is not None and not (contents.extract_for and contents.netted):
        yield from _unless_cleared(contents, contents.debts, "debts")


def _unless_cleared(contents: Contents, debts: Iterable[Debt], name: str) -> Iterator[str]:
    left = Counter({balance.account: balance.due for balance in contents.balances})
    for debt in debts:
        left[debt.payer] += debt.amount
        left[debt.to] -= debt.amount
    for account, amount in left.items():
        if amount and contents.extract_for in (None, account):
            yield f"The {name} leave {quote(account)} with {amount:+}, not with zero."
