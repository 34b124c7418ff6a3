"""Part of check 4: every signature of a player is true, and was made for the place where it stands."""

from collections.abc import Sequence
from typing import Any

from kingas_domain.chain import Envelope
from kingas_domain.errors import Refusal
from kingas_domain.events import Signable
from kingas_domain.partija import events as e
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.state import Partija
from kingas_domain.proof.signatures import Signing, check_signature
from kingas_domain.proof.verifier.verdict import Fault, SeatSignatures
from kingas_domain.values import SEATS

_Act = e.Moved | e.VoteCast | e.SeatTaken


def check_stored(state: Signing, log: Sequence[Envelope[Any]], seq: int) -> None:
    """Check the signature of event `seq`, if it has one. Raises `Refusal`."""
    if isinstance(event := log[seq - 1].data, Signable) and (signed := event.signed):
        seen = next((it for it in range(seq - 1, 0, -1) if log[it - 1].hash == signed.seen), None)
        check_signature(state, event, signed, [it.data for it in log[seen : seq - 1]] if seen else None)


def check_signatures(state: Partija, log: Sequence[PartijaEnvelope]) -> tuple[SeatSignatures, ...]:
    """Gives the counts of each seat's own acts, by whoever sits there at the end."""
    keys: list[list[str | None]] = [[] for _ in SEATS]
    for envelope in log:
        event = envelope.data
        if type(event) is e.SeatLeft:
            keys[event.seat].clear()
        elif isinstance(event, _Act):
            try:
                if event.signed:
                    check_stored(state, log, envelope.seq)
            except Refusal as refusal:
                raise Fault(
                    "moves", envelope.seq, f"This {event.type} event is falsely signed. {refusal}"
                ) from None
            if _is_a_persons(event):
                keys[event.seat].append(event.signed.key if event.signed else None)
    return tuple(
        SeatSignatures(len(own) - own.count(None), own.count(None), tuple(dict.fromkeys(filter(None, own))))
        for own in keys
    )


def _is_a_persons(act: _Act) -> bool:
    if isinstance(act, e.Moved):
        return act.by == "player"
    return isinstance(act, e.VoteCast) or act.player is not None
