"""Screening the tallies that are kept, which is done in the worker process."""

from msgspec.json import decode

from kingas_domain.screening.flags import screen
from kingas_domain.screening.results import Screening
from kingas_domain.screening.tallies import Tally


def screen_kept(bodies: list[str]) -> Screening:
    return screen([decode(body, type=list[Tally]) for body in bodies])
