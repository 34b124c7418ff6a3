"""The five checks in their order, and the verdict that they add up to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from kingas_domain.chain import Head
from kingas_domain.events import Secret
from kingas_domain.partija import events as e
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import view_of
from kingas_domain.proof.verifier.check_chain import check_chain
from kingas_domain.proof.verifier.check_receipt import check_receipt
from kingas_domain.proof.verifier.check_rules import check_rules
from kingas_domain.proof.verifier.check_shuffle import check_shuffle
from kingas_domain.proof.verifier.check_signatures import check_signatures
from kingas_domain.proof.verifier.record import Record
from kingas_domain.proof.verifier.strict_json import quote
from kingas_domain.proof.verifier.verdict import Check, Fault, Verdict, VerifiedRuling, counted
from kingas_domain.receipt import Receipt
from kingas_domain.values import SEATS

_CARDS = frozenset({e.CardPlayed, e.TrickTaken})


def verify(record: Record, *, keys: Iterable[str] = (), receipts: Iterable[Receipt] = ()) -> Verdict:
    """Check a record. `keys` are the public keys that you trust, in hex; `receipts` were saved earlier."""
    trusted = {key.lower() for key in ([keys] if isinstance(keys, str) else keys)}
    earlier = tuple(receipts)
    checks: list[Check] = []
    try:
        log, secrets = check_chain(record.events)
        checks.append(_chain_holds(log, secrets))
        receipt = check_receipt(log, record.receipt, trusted, earlier)
        checks.append(_receipt_holds(receipt, bool(trusted), earlier))
        # Nearly all events are cards and tricks, and most of the checks have no use for those.
        outline = [envelope for envelope in log if type(envelope.data) not in _CARDS]
        revealed = check_shuffle(outline, secrets)
        checks.append(_shuffle_holds(revealed, outline))
        state = check_rules(log, revealed, secrets)
        signatures = check_signatures(state, log)
    except Fault as fault:
        return _unsound(record, checks, fault)
    view = view_of(state, Head(), record.names, None)
    return Verdict(
        ok=True,
        partija=state.id,
        checks=(*checks, _moves_hold(state, log), _outcomes_hold(state)),
        signer=receipt.key,
        signer_proven=bool(trusted),
        as_of=receipt.at,
        status=state.status,
        shuffle=view.shuffle,
        stake=view.stake,
        seats=view.seats,
        scores=state.scores,
        rulings=tuple(_rulings(outline, secrets)),
        settlement=view.settlement,
        notes=(*_notes(state, log, receipt, bool(trusted)), *_added(record)),
        signatures=signatures,
        keys=tuple(dict.fromkeys(key for seat in signatures for key in seat.keys)),
    )


def _unsound(record: Record, checks: list[Check], fault: Fault) -> Verdict:
    if fault.check == "outcomes":
        checks.append(Check("moves", True, f"Every move before seq {fault.seq} was allowed."))
    failure = fault.placed_in(record.events)
    stream = record.events[0]["stream"]
    partija = stream if isinstance(stream, str) and re.fullmatch("[0-9a-f]{32}", stream) else None
    return Verdict(False, partija, (*checks, Check(fault.check, False, str(failure))), failure)


def _chain_holds(log: Sequence[PartijaEnvelope], secrets: Mapping[int, Secret]) -> Check:
    opened = f"; {counted(len(secrets), 'secret')} shown, as sealed" if secrets else ""
    return Check(
        "chain", True, f"{counted(len(log), 'event')}, each hashed and linked to the one before{opened}."
    )


def _receipt_holds(receipt: Receipt, proven: bool, earlier: Sequence[Receipt]) -> Check:
    signer = "a key that you trust" if proven else "the key that the file names"
    saved = f" The record agrees with {counted(len(earlier), 'receipt')} saved earlier." if earlier else ""
    return Check("receipt", True, f"The last event was signed for at {receipt.at}, by {signer}.{saved}")


def _shuffle_holds(revealed: Secret, log: Sequence[PartijaEnvelope]) -> Check:
    if not revealed.seeds[0]:
        return Check("shuffle", True, "The id matches the commitments. Play has not started.")
    deals = counted(sum(map(bool, revealed.seeds[1:])), "revealed deal")
    if revealed.first_dealer is None:
        detail = f"The lot and {deals} come from the committed seeds {_entropy_given(log)}"
    else:
        detail = f"The first dealer and {deals} are as they were arranged before anyone sat down."
    return Check("shuffle", True, detail)


def _entropy_given(log: Sequence[PartijaEnvelope]) -> str:
    entropy = {each.data.seat: each.data.entropy for each in log if isinstance(each.data, e.SeatTaken)}
    given, lacking = ([seat for seat in SEATS if bool(entropy.get(seat)) == gave] for gave in (True, False))
    if not lacking:
        return "and the players' entropy."
    if not given:
        return f"alone: {_seats(lacking)} gave no entropy, so the server could have chosen the cards."
    return f"and the entropy of {_seats(given)}; {_seats(lacking)} gave no entropy."


def _seats(seats: Sequence[int]) -> str:
    *others, last = map(str, seats)
    return f"seats {', '.join(others)} and {last}" if others else f"seat {last}"


def _moves_hold(state: Partija, log: Sequence[PartijaEnvelope]) -> Check:
    detail = f"{counted(state.turn, 'move')}, and nothing against the rules."
    away, by_clock, for_away = set[int](), 0, 0
    for envelope in log:
        if isinstance(event := envelope.data, e.Moved):
            if event.seat in away:
                for_away += 1
            elif event.by == "clock":
                by_clock += 1
        elif isinstance(event, (e.SeatWentAway, e.SeatCameBack)):
            away ^= {event.seat}
    if by_clock:
        detail += f" The clock made {by_clock}, never before time ran out."
    if for_away:
        maker = "The clock's fixed rule" if state.terms.stake else "The bot"
        detail += f" {maker} made {for_away} for seats that were away."
    return Check("moves", True, detail)


def _outcomes_hold(state: Partija) -> Check:
    if not state.played:
        return Check("outcomes", True, "Every event follows from those before it. No deal has been scored.")
    detail = f"The scores of {counted(len(state.played), 'deal')} follow from the moves."
    if state.settled:
        detail += f" The settlement, revision {state.settled.revision}, follows from the scores and rulings."
    return Check("outcomes", True, detail)


def _rulings(log: Sequence[PartijaEnvelope], secrets: Mapping[int, Secret]) -> Iterator[VerifiedRuling]:
    for envelope in log:
        if isinstance(ruled := envelope.data, e.DisputeRuled):
            reason = secrets.get(envelope.seq, Secret()).reason
            yield VerifiedRuling(
                envelope.seq, envelope.at, ruled.deal, ruled.ruled_by, ruled.outcome, ruled.scores, reason
            )


def _added(record: Record) -> Iterator[str]:
    if others := record.others:
        yield f"The file has {counted(len(others), 'member')} that nothing signs or checks, such as {quote(others[0])}."


def _notes(state: Partija, log: Sequence[PartijaEnvelope], receipt: Receipt, proven: bool) -> Iterator[str]:
    if not proven:
        yield "The signer is unproven: anybody can make a key, and no trusted key was given."
    if deal := state.in_play:
        yield (
            f"The partija is unfinished, at turn {state.turn}, with {counted(len(state.played), 'deal')} "
            f"verified in full. The hands of deal {deal.number} are still secret, so that deal is checked "
            "only against the cards laid."
        )
    if abandoned := state.abandoned:
        cause = {
            "first_move": f"Seat {abandoned.seat} missed its first move",
            "restore": "The server reports that it was restored from a backup",
        }
        yield f"{cause[abandoned.cause]}, so the partija is void, and nobody owes anything."
    elif state.status in ("open", "cancelled", "void"):
        why = {"open": "Play has not started", "cancelled": "The table was cancelled before play"}
        yield f"{why.get(state.status, 'The partija was ruled void')}, so nobody owes anything."
    if ended := state.ended:
        how = {"vote": "by a vote", "idle": "after 14 days without a move", "admin": "by an admin"}
        yield f"The partija was ended early, {how[ended.cause]}. Deal {ended.deal} counts for nothing."
    if state.settled:
        for seat in state.away:
            yield f"Seat {seat} was away at the end."
    if state.terms.shuffle == "arranged":
        yield "The packs were arranged by an arbiter, not shuffled."
    if restarts := sum(type(envelope.data) is e.ClockRestarted for envelope in log):
        yield f"The server reports {counted(restarts, 'outage')}, after which a move's time started afresh."
    if state.open_disputes and state.status != "void":
        yield f"The result may still change, with {counted(state.open_disputes, 'dispute')} open."
    elif state.settled and receipt.at <= state.settled.contestable_until:
        until = state.settled.contestable_until
        yield f"When this record was made, a seat could still open a dispute, until {until}."
    if receipt.at < log[-1].at:
        yield f"The receipt is dated before the last event, at {log[-1].at}: the signer's clock was wrong."
