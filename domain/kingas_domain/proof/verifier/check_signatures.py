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


def check_stored(state: Signing, log: Sequence[Envelope[Any]], seq: int) -> None:
    """Check the signature of event `seq`, if it has one. Raises `Refusal`."""
    if isinstance(event := log[seq - 1].data, Signable) and (signed := event.signed):
        seen = next((it for it in range(seq - 1, 0, -1) if log[it - 1].hash == signed.seen), None)
        check_signature(state, event, signed, [it.data for it in log[seen : seq - 1]] if seen else None)


def check_signatures(state: Partija, log: Sequence[PartijaEnvelope]) -> tuple[SeatSignatures, ...]:
    """Gives the counts of each seat's own acts, by whoever sits there at the end."""
    keys: list[list[str | None]] = [[] for _ in SEATS]
    for envelope in log:
        try:
            check_stored(state, log, envelope.seq)
        except Refusal as refusal:
            raise Fault(
                "moves", envelope.seq, f"This {envelope.data.type} event is falsely signed. {refusal}"
            ) from None
        match event := envelope.data:
            case e.Moved(by="player") | e.VoteCast() | e.SeatTaken(player=str()):
                keys[event.seat].append(event.signed.key if event.signed else None)
            case e.SeatLeft():
                keys[event.seat].clear()
    return tuple(
        SeatSignatures(len(own) - own.count(None), own.count(None), tuple(dict.fromkeys(filter(None, own))))
        for own in keys
    )
