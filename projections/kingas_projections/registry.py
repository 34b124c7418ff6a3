"""Every projection, by name."""

from kingas_projections.clubs import CLUBS
from kingas_projections.dispute_queue import DISPUTES
from kingas_projections.leaderboard import LEADERBOARD
from kingas_projections.ledger.posting import LEDGER
from kingas_projections.ratings import RATINGS
from kingas_projections.scoreboard import SCOREBOARD
from kingas_projections.sheets import SHEETS

PROJECTIONS = {
    projection.name: projection
    for projection in (SCOREBOARD, LEADERBOARD, RATINGS, DISPUTES, LEDGER, CLUBS, SHEETS)
}
