"""One stream, held against its entries and against what was known of it before, and then reviewed."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from kingas_domain import Receipt
from kingas_domain.chain import Head
from kingas_domain.proof.audit.consent import Right, may_restore, rights_in
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.habits import Binding, bindings_in
from kingas_domain.proof.audit.review import Closing, ReviewItem, review_stream
from kingas_domain.proof.audit.sheets import audit_sheet
from kingas_domain.proof.audit.streams import Outcome, audit_partija, audit_payment, club_of, unreadable
from kingas_tools.audit.scope import Period
from kingas_tools.audit.source import Source
from kingas_tools.audit.spool import AuditCase


class Checked(Struct):
    """`head` is the stream's newest event, if the stream is sound and in this book."""

    findings: list[Finding]
    behind: int
    head: Head | None
    review: list[ReviewItem]
    record: bytes | None
    # Each with whether its act is due for review.
    rights: list[tuple[Right, bool]] = field(default_factory=list)
    bindings: list[tuple[Binding, bool]] = field(default_factory=list)


class Checker(Struct):
    """`reviewed` is the checkpoint of an earlier audit that reviewed all up to it. `receipts` go by partija."""

    club: str | None
    keys: list[str]
    closings: list[Closing]
    period: Period | None
    reviewed: Receipt | None
    receipts: dict[str, list[Receipt]]

    def partijas(self, source: Source, cases: Sequence[AuditCase], with_records: bool) -> list[Checked]:
        records, checked = source.records([case.stream for case in cases]), []
        for case in cases:
            if isinstance(record := records[case.stream], str):
                checked.append(self._conclude(case, unreadable(case.stream, case.entries, record)))
            else:
                outcome = audit_partija(case.stream, case.source, case.entries, record, self.keys, self.club)
                checked.append(self._conclude(case, outcome, record if with_records else None))
        return checked

    def listed(self, source: Source, case: AuditCase) -> Checked:
        """A payment or a sheet, whose events come with the list of sources."""
        events = case.source["events"] if case.source else []
        if any(entry["source"]["seq"] > len(events) for entry in case.entries):
            # It may have been recorded or changed since the sources were listed.
            found = list(source.read(f"later/{case.stream}"))
            events = found[0]["events"] if found else []
        audit = audit_payment if case.kind == "payment" else audit_sheet
        outcome = audit(case.stream, case.source, case.entries, events, self.club)
        if outcome.events and (restored := (paid := events[0]["data"]).get("restores")):
            original = [event for found in source.read(f"later/{restored}") for event in found["events"]]
            if not may_restore(paid, original):
                detail = "The payer recorded it, and it restores no payment that the payee had confirmed."
                outcome.findings.append(Finding("consent", detail, case.stream, 1))
        return self._conclude(case, outcome)

    def _conclude(self, case: AuditCase, outcome: Outcome, record: bytes | None = None) -> Checked:
        events = outcome.events
        findings = [*outcome.findings, *self._against_earlier(case, events)]
        if findings or not (case.source or case.entries):
            return Checked(findings, outcome.behind, None, [], record)
        items = review_stream(events, outcome.due, case.entries, self.closings)
        review = [item for item in items if self._is_due_for_review(case, item)]

        def is_due(act: Right | Binding, case: AuditCase = case) -> bool:
            return self._is_due_for_review(case, ReviewItem([], "", at=act.at, seq=act.seq))

        rights = [(it, is_due(it)) for it in rights_in(events, in_club=self.club is not None)]
        bindings = [(it, is_due(it, _since(case, it.seq))) for it in bindings_in(events, outcome.due)]
        head = Head(len(events), events[-1]["hash"])
        return Checked([], outcome.behind, head, review, record, rights, bindings)

    def _against_earlier(self, case: AuditCase, events: Sequence[Json]) -> Iterator[Finding]:
        for receipt in self.receipts.get(case.stream, ()):
            if lost := _lost(events, receipt):
                # Any key will do, since a server could leave an old one out of its list. Anybody can make one.
                doubt = "" if receipt.key in self.keys else f" Its key, {receipt.key}, is not a trusted one."
                detail = f"A receipt of {receipt.at} vouches for seq {receipt.seq}, {lost}.{doubt}"
                yield Finding("receipt", detail, case.stream, receipt.seq)
        if case.verified and (lost := _lost(events, case.verified)):
            detail = f"An earlier audit verified seq {case.verified.seq}, {lost}."
            yield Finding("since", detail, case.stream, case.verified.seq)
        unlisted = case.asked and not case.source
        if unlisted and events and events[0]["data"].get("stake") and club_of(events) == self.club:
            yield Finding("ledger", "It is staked, but is not among the book's sources.", case.stream)

    def _is_due_for_review(self, case: AuditCase, item: ReviewItem) -> bool:
        seq = item.seq or 0
        if self.period:
            return self.period.touches(item.at, item.at)
        if case.verified:
            return seq > case.verified.seq
        if (reviewed := self.reviewed) is None:
            return True
        # Money goes by its place in the ledger and not by its time, which the server could have set back.
        if any(it["number"] <= reviewed.seq and it["source"]["seq"] >= seq for it in case.entries):
            return False
        return bool(case.entries or item.amount or (item.at or "") >= reviewed.at)


def _since(case: AuditCase, seq: int) -> AuditCase:
    """An act that no entry follows, such as a payment's confirmation, can only go by its time."""
    return replace(case, entries=[it for it in case.entries if it["source"]["seq"] >= seq])


def _lost(events: Sequence[Json], head: Head | Receipt) -> str | None:
    if not events:
        return "which cannot be shown now"
    if head.seq > len(events):
        return f"but it now ends at seq {len(events)}"
    return (
        None
        if events[head.seq - 1]["hash"] == head.hash
        else "and the history up to there has been rewritten"
    )
