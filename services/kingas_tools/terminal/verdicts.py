"""The verdict on a record, for a reader who wants to know what was checked and who owes what."""

from collections.abc import Iterator, Sequence
from typing import get_args

from rich.console import RenderableType, group
from rich.text import Text

from kingas_domain import Verdict
from kingas_domain.proof.verifier.verdict import CheckName, VerifiedRuling
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.text import isolate
from kingas_tools.terminal.sheets import score_sheet, settlement_sheet
from kingas_tools.terminal.text import by_seat, safe, seat_names


@group()
def show_verdict(verdict: Verdict) -> Iterator[RenderableType]:
    yield from (_headline(verdict), Text(), *_checks(verdict))
    if verdict.ok:
        yield from (Text(), *_terms(verdict), show_result(verdict))


@group()
def show_result(verdict: Verdict) -> Iterator[RenderableType]:
    """The score sheet, the rulings, the settlement and the notes of a sound record."""
    names = seat_names(verdict.seats)
    if verdict.scores:
        yield from (Text(), score_sheet(verdict.scores, names))
    if verdict.rulings:
        yield from (Text(), *(_ruling(ruling, names) for ruling in verdict.rulings))
    if verdict.settlement:
        yield from (Text(), settlement_sheet(verdict.settlement, names))
    if verdict.notes:
        yield from (Text(), *(safe(f"Note: {note}", "yellow") for note in verdict.notes))


def _headline(verdict: Verdict) -> Text:
    subject = f"the record of partija {verdict.partija}" if verdict.partija else "the record"
    if verdict.failure:
        return safe(f"NOT SOUND: {subject} fails the {verdict.failure.check} check.", "bold red")
    status = "unfinished" if verdict.status == "playing" else verdict.status
    signer = "" if verdict.signer_proven else " The signer is unproven."
    return safe(f"SOUND: {subject} ({status}), as of {verdict.as_of}.{signer}", "bold green")


def _checks(verdict: Verdict) -> Iterator[Text]:
    for check in verdict.checks:
        mark = Text("ok    ", "green") if check.ok else Text("FAILED", "bold red")
        yield Text.assemble("  ", mark, f"  {check.name:9}", safe(check.detail))
    for name in get_args(CheckName)[len(verdict.checks) :]:
        yield Text(f"  -       {name:9}Not checked.", "dim")


def _terms(verdict: Verdict) -> Iterator[RenderableType]:
    names = seat_names(verdict.seats)
    yield Text(f"Signed by key {verdict.signer}")
    if any(verdict.seats):
        yield Text("Seats (the ids are signed, the names are not):")
    for number, seat in enumerate(verdict.seats):
        if seat:
            yield safe(f"  {number}  {isolate(seat.player or 'a bot')}  {names[number]}")
        if seat and verdict.stake:
            own = verdict.signatures[number]
            yield Text(f"     {own.signed} of its {own.signed + own.unsigned} acts are signed.")
            yield from (Text(f"     Key {key}") for key in own.keys)
    stake = verdict.stake
    yield Text(
        f"Stake: {show_amount(stake.per_point, stake.currency)} {stake.currency} a point."
        if stake
        else "No stake, so no money is owed."
    )


def _ruling(ruling: VerifiedRuling, names: Sequence[str]) -> Text:
    scores = f" to {by_seat(ruling.scores, names)}" if ruling.scores else ""
    reason = (
        "The reason is not in the record." if ruling.reason is None else f"Reason: {isolate(ruling.reason)}"
    )
    heading = f"Ruling on deal {ruling.deal}, by {isolate(ruling.ruled_by)} at {ruling.at}"
    return safe(f"{heading}: {ruling.outcome}{scores}. {reason}")
