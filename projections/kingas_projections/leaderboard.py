"""Each player's statistics, and the list of the best."""

from msgspec import Struct, field

from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.standings import Order, Statistics
from kingas_projections.documents import Documents
from kingas_projections.lineups import Lineup, LineupEvent
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection


class Standing(Struct):
    player: str
    rated: Statistics = field(default_factory=Statistics)
    overall: Statistics = field(default_factory=Statistics)


class _Source(Lineup):
    shuffled: bool
    counted: e.PartijaSettled | None = None


_SOURCES = Documents("standing_sources", _Source)
_STANDINGS = Documents(
    "standings",
    Standing,
    lambda s: {"listed": s.rated.partijas > 0, "wins": s.rated.wins, "result": s.rated.result},
)
_Event = LineupEvent | e.PartijaOpened | e.PartijaSettled | e.PartijaVoided
_Change = tuple[_Source, e.PartijaSettled | None, e.PartijaSettled | None]


async def _apply(connection: Connection, events: list[Placed[_Event]]) -> None:
    sources = await _SOURCES.load(connection, {event.stream for event in events})
    changes: list[_Change] = []
    for event in events:
        if isinstance(data := event.data, e.PartijaOpened):
            sources[event.stream] = _Source(data.shuffle == "committed")
        source = sources[event.stream]
        source.follow(data)
        if isinstance(data, e.PartijaSettled | e.PartijaVoided) and not (
            source.ended_unscored or source.club
        ):
            settled = data if isinstance(data, e.PartijaSettled) else None
            changes.append((source, source.counted, settled))
            source.counted = settled
    await _SOURCES.save(connection, sources)
    if players := {player for source, _, _ in changes for player in source.players}:
        standings = {player: Standing(player) for player in players} | await _STANDINGS.load(
            connection, players
        )
        for change in changes:
            _recount(standings, *change)
        await _STANDINGS.save(connection, standings)


def _recount(
    standings: dict[str, Standing],
    source: _Source,
    old: e.PartijaSettled | None,
    new: e.PartijaSettled | None,
) -> None:
    is_rated = source.shuffled and source.counts
    for seat, standing in [(it.seat, standings[it.player]) for it in source.seats if it and it.player]:
        for statistics in [standing.overall, standing.rated] if is_rated else [standing.overall]:
            if old:
                statistics.count(old, seat, source.away, -1)
            if new:
                statistics.count(new, seat, source.away, +1)


LEADERBOARD = Projection("leaderboard", ("standing_sources", "standings"), (PARTIJA,), _Event, _apply)


async def standing_of(database: Database, player: str) -> Standing:
    rows = await database.read("SELECT document FROM standings WHERE id = %s", [player])
    return _STANDINGS.decode(rows[0][0]) if rows else Standing(player)


class Ranked(Struct, frozen=True):
    """`value` is the figure that the list is ordered by. Equal values share a `place`."""

    place: int
    value: float
    rating: float
    standing: Standing


async def best(database: Database, by: Order, after: tuple[float, str] | None, limit: int) -> list[Ranked]:
    """The standings after a given value and player."""
    # Erasure is no event, so the projection cannot know of it.
    listed = """
        (SELECT id, rating, wins, result, s.document FROM standings s JOIN ratings r USING (id) WHERE listed) s
        WHERE (SELECT name IS NOT NULL FROM players WHERE id = s.id)
    """
    last_value, last_player = after or (None, None)
    cursor = {"value": last_value, "player": last_player}
    value = f"%(value)s::{'float8' if by == 'rating' else 'bigint'}"
    below, higher, passed = "true", 0, 0
    if after:
        below = f"({by}, id) < ({value}, %(player)s)"
        [(higher, passed)] = await database.read(
            f"""
            SELECT count(*) FILTER (WHERE {by} > {value}), count(*)
            FROM {listed} AND ({by}, id) >= ({value}, %(player)s)
            """,
            cursor,
        )
    rows = await database.read(
        f"SELECT {by}, rating, document FROM {listed} AND {below} ORDER BY 1 DESC, id DESC LIMIT %(limit)s",
        cursor | {"limit": limit},
    )
    places = {last_value: higher + 1}
    return [
        Ranked(places.setdefault(figure, number), figure, rating, _STANDINGS.decode(document))
        for number, (figure, rating, document) in enumerate(rows, passed + 1)
    ]
