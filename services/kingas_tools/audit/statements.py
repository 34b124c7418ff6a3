"""A club's statements held against its ledger, as the entries go by."""

from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec import ValidationError, convert

from kingas_domain import Unreadable
from kingas_domain.books.debts import Debts
from kingas_domain.books.ledger import Entry
from kingas_domain.books.statements.contents import Contents
from kingas_domain.books.statements.figures import Figures
from kingas_domain.chain import GENESIS
from kingas_domain.club.state import Club
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.review import Closing, ReviewItem
from kingas_domain.proof.verifier.statement import StatementFile, read_statement, verify_statement


class StatementScan:
    """`documents` were read before the checkpoint up to which the entries come."""

    def __init__(self, club: str | None, documents: Iterable[Json]) -> None:
        self._club = club
        self._faults: list[Finding] = []
        self._files: list[tuple[StatementFile, Figures]] = []
        # By the id of a payment: the number of the statement that it pays, and its payer and payee.
        self._payments: dict[str, tuple[int, list[str]]] = {}
        self._posted: dict[str, list[str]] = {}
        # The first statements counted only each transfer's newest payment, and not these.
        self._replaced: set[str] = set()
        previous = None
        for document in reversed(list(documents)):
            try:
                file = read_statement(document)
            except Unreadable as error:
                self._faults.append(Finding("statement", str(error), str(document.get("id"))))
                continue
            self._files.append((file, Figures(previous, file.contents.before)))
            previous = file.contents
            for it in document["transfers"]:
                # A bundle saved before transfers had parts names only the newest.
                paid = it.get("payments") or filter(None, [it["payment"]])
                self._payments |= {payment: (previous.number, [it["from"], it["to"]]) for payment in paid}
                self._replaced.update(
                    payment for payment in it.get("payments", ()) if payment != it["payment"]
                )
        self._rested_on = {file.contents.checkpoint.seq for file, _ in self._files}
        self._hashes = {0: GENESIS}

    def __len__(self) -> int:
        return len(self._files)

    def contents(self) -> list[Contents]:
        return [file.contents for file, _ in self._files]

    def closings(self) -> list[Closing]:
        closed = (file.contents for file, _ in self._files)
        return [Closing(f"statement {it.number}", it.checkpoint.seq, it.before) for it in closed]

    def signed_for(self) -> dict[str, str]:
        return {file.contents.id: file.receipt.hash for file, _ in self._files}

    def take(self, document: Json) -> None:
        try:
            entry = convert(document, Entry)
        except ValidationError:
            # Its own checks report it, and the figures that lack it will differ.
            return
        if entry.number in self._rested_on:
            self._hashes[entry.number] = entry.hash
        if entry.kind == "payment" and entry.source.stream in self._payments:
            self._posted[entry.source.stream] = [posting.account for posting in entry.postings]
        for file, figures in reversed(self._files):
            if entry.number > file.contents.checkpoint.seq:
                break
            figures.take(entry)

    def has_all_payments(self) -> bool:
        return self._payments.keys() <= self._posted.keys()

    def end(
        self, keys: Collection[str], club: Club | None, is_stored: Callable[[str], bool]
    ) -> Iterator[Finding]:
        """`is_stored` says whether the event store has a payment that the ledger may have yet to reach."""
        yield from self._faults
        previous = None
        for file, figures in self._files:
            contents, verdict = file.contents, verify_statement(file, keys)
            faults = [] if verdict.ok else [verdict.checks[-1].detail]
            faults += self._against_ledger(contents, previous, figures, club)
            yield from (
                Finding("statement", f"Statement {contents.number}: {it}", contents.id) for it in faults
            )
            previous = contents
        for payment, (number, parties) in self._payments.items():
            if self._posted[payment] != parties if payment in self._posted else not is_stored(payment):
                detail = f"Statement {number} has a transfer paid by this, which is no such payment."
                yield Finding("statement", detail, payment)

    def _against_ledger(
        self, contents: Contents, previous: Contents | None, figures: Figures, club: Club | None
    ) -> Iterator[str]:
        place = (previous.number + 1, previous.before) if previous else (1, None)
        if (contents.club, contents.extract_for, contents.number, contents.since) != (
            self._club,
            None,
            *place,
        ):
            yield "It does not follow the statement before it."
        if self._hashes.get(contents.checkpoint.seq) != contents.checkpoint.hash:
            yield f"It rests on another entry {contents.checkpoint.seq} than the ledger has."
        earlier = {payment for payment, (number, _) in self._payments.items() if number < contents.number}
        later = figures.paying_old_debts(
            earlier - self._replaced if contents.debts is None else earlier, contents.time_zone
        )
        if (later, figures.balances(later)) != (contents.later_payments, contents.balances):
            yield "Its balances are not those that the ledger gives."
        if figures.corrections() != contents.corrections:
            yield "Its corrections are not those that the ledger gives."
        if contents.debts is None:
            if previous and previous.debts is not None:
                yield "It does not list the debts between pairs."
        elif (contents.debts, contents.cancelled) != figures.debts(later):
            yield "Its debts between pairs are not those that the ledger gives."
        way = contents.settles_with
        agreed = [id for id, it in figures.played.items() if club is None or club.settled_with(it.at) == way]
        if not set(contents.netted) <= set(figures.netted(way, agreed)):
            yield "It passes on the debts of somebody who has not played since the club chose that."


def review_netting(contents: Contents) -> Iterator[ReviewItem]:
    """What a statement asks of people beyond their own debts. The first statements do not say what those were."""
    debts = Debts(contents.debts or ())
    passed_on = sum(
        max(0, it.amount - max(0, debts.between(it.payer, it.to)))
        for it in contents.transfers
        if contents.nets(it)
    )
    if passed_on:
        detail = f"Statement {contents.number} passes debts on to others than the opponents who made them."
        at, by = contents.closed_at, contents.closed_by
        yield ReviewItem(
            ["netted"], detail, passed_on, contents.currency, at=at, stream=contents.id, seq=1, by=by
        )
