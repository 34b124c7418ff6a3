"""A player's luck over their latest partijas. It reads the analyses that are kept, and starts none."""

from collections import defaultdict

from msgspec.json import decode

from kingas_client.wire.luck import Luck, Unanalysed
from kingas_domain.analysis.luck import CostedPartija, DealtHand, dealt_counts, split_result
from kingas_domain.analysis.results import METHOD
from kingas_domain.club.state import Club
from kingas_domain.games.deal import dealt_hands
from kingas_domain.partija.events import DealScored, DealStarted
from kingas_domain.settlement.results import totals_of
from kingas_domain.values import SEATS
from kingas_projections.scoreboard import Search, list_sheets
from kingas_server import policy
from kingas_server.accounts.players import existing_player
from kingas_server.core.callers import Caller
from kingas_store.database import Database
from kingas_store.shares import aside

MOST_PARTIJAS = 30

# A stored body is canonical JSON, whose last member is its type. Most events are moves, and are never parsed.
_DEALS = """
    SELECT stream, array_agg(body::json ->> 'data' ORDER BY seq) FROM events
    WHERE stream = ANY(%s) AND (body LIKE '%%"type":"deal_started"}' OR body LIKE '%%"type":"deal_scored"}')
    GROUP BY stream
"""
_COSTS = """
    SELECT partija, deal, seat, coalesce(sum(cost), 0) FROM analyses
        LEFT JOIN LATERAL json_to_recordset(body::json -> 'moves') AS move(seat int, cost float8) ON true
    WHERE partija = ANY(%s) AND method = %s GROUP BY partija, deal, seat
"""


async def get_luck(
    database: Database, caller: Caller, club: Club | None, player: str, *, open_signup: bool
) -> Luck:
    policy.players.see_players(caller, open_signup=open_signup)
    await existing_player(database, player)
    seats = await _latest_seats(database, caller, club, player)
    events: dict[str, list[str]] = dict(await database.read(_DEALS, [list(seats)]))
    costs: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
    for partija, deal, seat, cost in await database.read(_COSTS, [list(seats), METHOD]):
        costs[partija, deal][seat] = cost
    return await aside(_luck, seats, events, costs)


def _luck(
    seats: dict[str, int], events: dict[str, list[str]], costs: dict[tuple[str, int], dict[int, float]]
) -> Luck:
    hands, costed, unanalysed = [], [], []
    for partija, seat in seats.items():
        # The two types of event take turns, and the deal in which a partija ended early has only the first.
        dealers = [decode(data, type=DealStarted).dealer for data in events[partija][::2]]
        scored = [decode(data, type=DealScored) for data in events[partija][1::2]]
        hands += [DealtHand(it.deal, dealt_hands(it.pack, dealers[it.deal - 1])[seat]) for it in scored]
        if missing := [it.deal for it in scored if (partija, it.deal) not in costs]:
            unanalysed.append(Unanalysed(partija, missing))
        else:
            sums = [sum(costs[partija, it.deal].get(each, 0) for it in scored) for each in SEATS]
            costed.append(CostedPartija(seat, totals_of([it.scores for it in scored]), sums))
    return Luck(len(seats), dealt_counts(hands), split_result(costed), unanalysed)


async def _latest_seats(database: Database, caller: Caller, club: Club | None, player: str) -> dict[str, int]:
    """The player's seat in each partija that counts, newest first. One's own include those of every club."""
    own = player if caller.id == player else None
    found = await list_sheets(
        database,
        reader=policy.tables.only_partijas_of(caller, club),
        player=player,
        search=Search("finished", club=club.id if club else None, member=own),
        before=2**62,
        limit=MOST_PARTIJAS,
    )
    return {
        row.id: sitter.seat
        for row in found
        if row.scores and row.terms.shuffle == "committed"
        for sitter in row.seats
        if sitter and sitter.player == player
    }
