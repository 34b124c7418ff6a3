"""How a partija or a sheet comes to be booked, or to count for nothing."""

from kingas_domain.cards import Cards
from kingas_domain.events import Event
from kingas_domain.terms import DealNumber
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat


class PartijaSettled(Event, frozen=True):
    type = "partija_settled"
    begins_command = False
    revision: int
    totals: BySeat[int]
    results: BySeat[int]
    amounts: BySeat[int]
    currency: str | None
    contestable_until: Timestamp


class PartijaVoided(Event, frozen=True):
    """If a deal was in play: its number, its seed, and its pack as it lay, cut or not yet."""

    type = "partija_voided"
    begins_command = False
    deal: DealNumber | None
    seed: str | None
    pack: Cards | None
