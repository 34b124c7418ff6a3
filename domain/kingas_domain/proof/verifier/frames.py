"""A record, move by move."""

from collections.abc import Iterator

from kingas_domain.partija.replay import Frame, steps
from kingas_domain.proof.verifier.check_chain import check_chain
from kingas_domain.proof.verifier.check_shuffle import check_shuffle
from kingas_domain.proof.verifier.record import Record
from kingas_domain.proof.verifier.verdict import Failure
from kingas_domain.proof.verifier.verify import verify
from kingas_domain.terms import DEALS
from kingas_domain.values import SEATS


class NotSound(ValueError):
    """A record fails a check, so it cannot be replayed."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


def frames(record: Record, *, deal: int | None = None, seat: int | None = None) -> list[Frame]:
    """A frame for each turn, with all four hands or as one seat saw it. Raises `NotSound`.

    A record holds no hand of the deal in play, so that deal's frames are an onlooker's.
    """
    if deal is not None and deal not in range(1, DEALS + 1):
        raise ValueError(f"A deal is 1 to {DEALS}, not {deal!r}.")
    if seat is not None and seat not in SEATS:
        raise ValueError(f"A seat is 0 to 3, not {seat!r}.")
    if failure := verify(record).failure:
        raise NotSound(failure)
    return list(_frames(record, deal, seat))


def _frames(record: Record, deal: int | None, seat: int | None) -> Iterator[Frame]:
    log, secrets = check_chain(record.events)
    revealed = check_shuffle(log, secrets)
    for step in steps(log, revealed):
        if deal in (None, step.deal):
            known = bool(revealed.seeds[step.deal])
            yield step.frame(record.names, seat if known else None, all_hands=known and seat is None)
