"""Every projection, by name."""

from collections.abc import Iterable
from typing import get_args

from kingas_projections.clubs import CLUBS
from kingas_projections.dispute_queue import DISPUTES
from kingas_projections.leaderboard import LEADERBOARD
from kingas_projections.ledger.posting import LEDGER
from kingas_projections.projection import Projection
from kingas_projections.ratings import RATINGS
from kingas_projections.scoreboard import SCOREBOARD
from kingas_projections.sheets import SHEETS

PROJECTIONS = {
    projection.name: projection
    for projection in (SCOREBOARD, LEADERBOARD, RATINGS, DISPUTES, LEDGER, CLUBS, SHEETS)
}


def unread_types(projections: Iterable[Projection]) -> list[str]:
    """The types of event that are known, and that these projections have no use for, such as a played card."""
    known = {
        event.type for it in PROJECTIONS.values() for kind in it.kinds for event in get_args(kind.events)
    }
    return sorted(known - {event.type for it in projections for event in get_args(it.events)})
