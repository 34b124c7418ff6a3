"""The audit of the server's book or a club's, while play goes on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from fractions import Fraction

from msgspec import Struct, convert, field
from msgspec.structs import astuple
from rich.progress import Progress as ProgressBar

from kingas_client.wire.books import Actor, IssuedLinkCode
from kingas_domain.books.ledger import ledger_stream
from kingas_domain.canonical import digest
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.habits import Binding, Habit, review_habits
from kingas_domain.proof.audit.review import Closing, ReviewItem
from kingas_domain.receipt import Receipt
from kingas_domain.settlement.currencies import DECIMALS
from kingas_tools.audit import changes
from kingas_tools.audit.cases import Checker
from kingas_tools.audit.consent import Consent
from kingas_tools.audit.ledger_scan import LedgerScan, against_earlier, against_heads, reread
from kingas_tools.audit.scope import Checkpoint, Period, Scope, Seen
from kingas_tools.audit.source import Source
from kingas_tools.audit.spool import Progress, Spool
from kingas_tools.audit.statements import StatementScan, review_netting
from kingas_tools.audit.workers import check_all

# How much of the old an audit with a state reads again.
REREAD_ENTRIES = 500
REREAD_STREAMS = 10


class AuditReport(Struct):
    """`behind` counts the entries that are due and that the ledger has yet to reach, which is no fault.

    If it is `incremental`, then `entries`, `partijas`, `payments` and `sheets` count only what is new or changed.
    """

    ok: bool
    faults: list[Finding]
    checkpoint: Receipt
    since: Receipt | None
    signer_proven: bool
    entries: int = 0
    balances: int = 0
    partijas: int = 0
    payments: int = 0
    # Those of the partijas that were played on paper.
    sheets: int = 0
    statements: int = 0
    behind: int = 0
    saved_to: str | None = None
    review: list[ReviewItem] = field(default_factory=list)
    # The sum of the review's amounts, by currency.
    review_amounts: dict[str, int] = field(default_factory=dict)
    consent: bool = False
    names_compared: bool = False
    period: Period | None = None
    receipts: int = 0
    incremental: bool = False
    offline: bool = False
    bundle_sha256: str | None = None


class Audit:
    """It reads the sources, the balances, a checkpoint and the entries in that order, so each covers those before."""

    def __init__(
        self, source: Source, scope: Scope, trusted: Sequence[str], spool: Spool, bar: ProgressBar
    ) -> None:
        self._source, self._scope, self._trusted, self._spool, self._bar = source, scope, trusted, spool, bar
        self._task = bar.add_task("Listing partijas and payments", total=None)
        self._earlier = spool.progress
        self._since = self._earlier.checkpoint if self._earlier else scope.since
        self._seen_before = self._since.seen if self._since else None
        self._faults: list[Finding] = []
        self._consent = Consent(scope)
        self._bindings: list[tuple[Binding, bool]] = []
        self._receipts: dict[str, list[Receipt]] = {}
        for receipt in scope.receipts:
            self._receipts.setdefault(receipt.stream, []).append(receipt)
        self._kept_checkpoints = self._receipts.pop(ledger_stream(scope.club), [])

    def run(self) -> tuple[AuditReport, Progress]:
        """Gives the report, and where the next audit can go on from if this one is sound."""
        source, scope, since = self._source, self._scope, self._since
        documents = list(source.read("statements"))
        position = self._list_sources()
        reread_stream = self._ask_for_known_streams()
        floor, balances = self._signed("floor").seq, list(source.read("balances"))
        checkpoint, scan = self._signed("checkpoint"), LedgerScan(floor, balances, self._earlier)
        self._read_entries(scan, checkpoint)
        listed = [item["key"] for item in source.read("signing-keys")]
        keys = list(self._trusted) or listed
        self._faults += scan.end(checkpoint, scope.club, keys)
        self._faults += self._against_checkpoints(checkpoint)
        reread_entry = self._reread_entries(checkpoint)
        statements = StatementScan(scope.club, documents)

        report = AuditReport(
            ok=False,
            faults=self._faults,
            checkpoint=checkpoint,
            since=since and Receipt(*astuple(since)[:-1]),
            signer_proven=bool(self._trusted),
            entries=scan.count,
            balances=len(scan.accounts),
            statements=len(statements),
            names_compared=self._seen_before is not None,
            period=scope.period,
            receipts=len(scope.receipts) + len(scope.heads),
            consent=scope.consent,
            incremental=self._earlier is not None,
        )
        self._check_streams(report, keys, statements.closings())
        self._faults += self._consent.read(
            source, keys, self._seen_before.club if self._seen_before else None
        )
        borne_out = self._check_statements(report, statements, digest([keys, documents]), keys)
        seen = self._review_the_unsigned(report, balances, listed, statements.signed_for())
        actors = self._actors(report.review, seen)
        self._faults += self._consent.judge(actors, report.review)
        _name_and_sort(report.review, actors)
        report.review_amounts = _amounts(report.review)
        report.ok = not self._faults
        saved = Checkpoint(*astuple(checkpoint), seen=seen)  # type: ignore[misc]
        return report, Progress(saved, position, scan.totals(), borne_out, reread_entry, reread_stream)

    def _signed(self, part: str) -> Receipt:
        first, *_ = self._source.read(part)
        return convert(first, Receipt)

    def _in_period(self, first: str | None, last: str | None) -> bool:
        return self._scope.period is None or self._scope.period.touches(first, last)

    def _list_sources(self) -> int:
        """Gives the position from which the next audit lists what has changed."""
        since = self._earlier.position if self._earlier else None
        positions = []
        for page in self._source.read("sources", changed_after=since):
            positions.append(page.get("position") or 0)
            for it in page["items"]:
                self._spool.add_case(
                    it["id"], it, wanted=self._in_period(it.get("first_at"), it.get("last_at"))
                )
        # A ledger that is behind catches up by itself, but one that has stopped does not.
        if page["stopped"]:
            self._faults.append(Finding("ledger", f"The ledger has stopped: it {page['stopped']}."))
        # Only a restored backup sets the feed back, and then its positions stand for other appends than they did.
        return 0 if positions[0] < (since or 0) else positions[0]

    def _ask_for_known_streams(self) -> str:
        """Those that have a receipt, and the next slice of the old. Gives where that slice ends."""
        old = self._spool.verified_after(self._earlier.reread_stream, REREAD_STREAMS) if self._earlier else []
        for stream in sorted({*self._receipts, *old}):
            found = list(self._source.read(f"asked/{stream}"))
            self._spool.add_case(stream, found[0] if found else None, wanted=False, asked=True)
        return old[-1] if len(old) == REREAD_STREAMS else ""

    def _read_entries(self, scan: LedgerScan, checkpoint: Receipt) -> None:
        after = self._earlier.checkpoint.seq if self._earlier else 0
        self._bar.reset(self._task, description="Reading the ledger", total=checkpoint.seq - after)
        for entry in self._source.read("entries", after=after, upto=checkpoint.seq):
            self._faults += scan.take(entry)
            self._spool.add_entry(entry, scan.true_hash)
            self._spool.add_case(
                entry["source"]["stream"], None, wanted=self._in_period(entry["at"], entry["at"])
            )
            self._bar.advance(self._task)

    def _against_checkpoints(self, checkpoint: Receipt) -> Iterator[Finding]:
        for earlier in filter(None, (self._scope.since, self._since if self._earlier else None)):
            if broken := against_earlier(earlier, checkpoint, self._spool):
                yield Finding("since", broken, entry=earlier.seq)
        for kept in self._kept_checkpoints:
            if broken := against_earlier(kept, checkpoint, self._spool):
                yield Finding("receipt", broken, entry=kept.seq)
        yield from against_heads(self._scope.heads, checkpoint, self._spool)

    def _reread_entries(self, checkpoint: Receipt) -> int:
        """The next slice of the old, and the last old entry, which any rewriting changes. Gives the slice's end."""
        if self._earlier is None:
            return 0
        after, last = self._earlier.reread_entry, min(self._earlier.checkpoint.seq, checkpoint.seq)
        upto = min(after + REREAD_ENTRIES, last)
        self._faults += reread(self._source, self._spool, after, upto)
        if upto == last:
            return 0
        self._faults += reread(self._source, self._spool, last - 1, last)
        return upto

    def _check_statements(
        self, report: AuditReport, statements: StatementScan, fingerprint: str, keys: list[str]
    ) -> str | None:
        """Gives the fingerprint if the same statements need not be worked out again."""
        signed_for = statements.signed_for()
        for id, signed in self._seen_before.statements.items() if self._seen_before else ():
            if signed_for.get(id) != signed:
                self._faults.append(
                    Finding("since", "An earlier audit saw this statement, or another in its place.", id)
                )
        reviewed = self._seen_before.statements if self._seen_before and self._seen_before.reviewed else {}
        for contents in statements.contents():
            self._consent.of_statement(contents)
            if contents.id not in reviewed and self._in_period(contents.since, contents.closed_at):
                report.review += review_netting(contents)
        if self._earlier and self._earlier.statements == fingerprint:
            return fingerprint
        for entry in self._spool.entries() if statements else ():
            statements.take(entry)
        self._faults += statements.end(
            keys, self._consent.club, lambda id: bool(list(self._source.read(f"later/{id}")))
        )
        return fingerprint if statements.has_all_payments() else None

    def _check_streams(self, report: AuditReport, keys: list[str], closings: list[Closing]) -> None:
        since, count = report.since, self._spool.count()
        if since:
            closings = [*closings, Closing(f"the checkpoint of {since.at}", since.seq)]
        reviewed = since if self._seen_before and self._seen_before.reviewed else None
        checker = Checker(self._scope.club, keys, closings, self._scope.period, reviewed, self._receipts)
        self._bar.reset(self._task, description="Verifying records and payments", total=count)
        for case, checked in check_all(self._source, checker, self._spool.cases(), count):
            if case.wanted:
                report.payments += case.kind == "payment"
                report.partijas += case.kind != "payment"
                report.sheets += case.kind == "sheet"
                report.behind += checked.behind
            self._faults += checked.findings
            report.review += checked.review
            self._consent.rights += checked.rights
            self._bindings += checked.bindings
            if checked.head:
                self._spool.add_verified(case.stream, checked.head)
            if checked.record is not None:
                self._source.checked(case.stream, checked.record)
            self._bar.advance(self._task)

    def _review_the_unsigned(
        self, report: AuditReport, balances: list[Json], signing_keys: list[str], statements: dict[str, str]
    ) -> Seen:
        before = self._seen_before
        codes = convert(list(self._source.read("link-codes")), list[IssuedLinkCode])
        codes = [code for code in codes if self._in_period(code.issued_at, code.used_at or code.issued_at)]
        seen = Seen(
            reviewed=self._scope.period is None,
            names={id: name for balance in balances for id, name in balance["names"].items()},
            signing_keys=signing_keys,
            staff_keys={key.id: key for key in convert(list(self._source.read("staff-keys")), list[Actor])},
            link_codes=(before.link_codes if before else {}) | {it.id: bool(it.used_at) for it in codes},
            statements=statements,
            club=self._consent.head,
            habits=self._review_habits(report),
        )
        by_size = sorted(balances, key=lambda it: _size(it["amount"], it["currency"]))
        at_stake = {it["account"]: (abs(it["amount"]), it["currency"]) for it in by_size}
        report.review += changes.signing_keys(report.checkpoint, signing_keys, self._since)
        report.review += changes.link_codes(codes, before, at_stake)
        if before:
            report.review += [*changes.staff_keys(before, seen), *changes.names(before, seen, at_stake)]
        return seen

    def _review_habits(self, report: AuditReport) -> dict[str, Habit]:
        before = self._seen_before
        habits = deepcopy(before.habits) if before and before.reviewed and not self._scope.period else {}
        # An earlier audit has counted whatever is no longer due for review.
        bindings = [it for it in self._bindings if it[1]] if habits else self._bindings
        items = {(it.stream, it.seq): it for it in report.review}
        for item in review_habits(bindings, habits):
            if same := items.get((item.stream, item.seq)):
                same.kinds += item.kinds
                same.detail += f" {item.detail}"
            else:
                report.review.append(item)
        return {player: habit for player, habit in habits.items() if habit.keys}

    def _actors(self, review: list[ReviewItem], seen: Seen) -> dict[str, Actor]:
        named = {*self._consent.in_doubt(), *(id for item in review for id in _ids_in(item))}
        unknown = sorted(named - seen.names.keys() - seen.staff_keys.keys())
        found = convert(list(self._source.read("actors", ids=unknown)), list[Actor])
        actors = {id: Actor(id, "player", name, False) for id, name in seen.names.items()}
        return actors | seen.staff_keys | {actor.id: actor for actor in found}


def _name_and_sort(review: list[ReviewItem], actors: dict[str, Actor]) -> None:
    for item in review:
        item.names = {id: actors[id].name if id in actors else None for id in _ids_in(item)}
        item.by_role = actors[item.by].role if item.by in actors else None
    review.sort(key=lambda it: (-_size(it.amount, it.currency), it.at or "", it.stream or "", it.seq or 0))


def _amounts(review: list[ReviewItem]) -> dict[str, int]:
    amounts = Counter[str]()
    for item in review:
        if item.currency and item.amount:
            amounts[item.currency] += item.amount
    return dict(sorted(amounts.items()))


def _ids_in(item: ReviewItem) -> list[str]:
    return [*filter(None, [item.by]), *item.about, *(posting.account for posting in item.postings)]


def _size(amount: int, currency: str | None) -> Fraction:
    """In major units. The books have no rates of exchange."""
    return Fraction(abs(amount), 10 ** DECIMALS.get(currency or "", 0))
