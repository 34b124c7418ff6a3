"""Each player's rating and statistics."""

from typing import assert_never

from msgspec import Struct, field
from openskill.models import PlackettLuce

from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.standings import Order, Statistics
from kingas_projections.documents import Documents
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection

# Spelled out, so that a new default in the library cannot change a rebuilt rating.
_MU, _SIGMA = 25.0, 25.0 / 3
_MODEL = PlackettLuce(mu=_MU, sigma=_SIGMA, beta=_SIGMA / 2, tau=_SIGMA / 100)


class Standing(Struct):
    player: str
    mu: float = _MU
    sigma: float = _SIGMA
    rated: Statistics = field(default_factory=Statistics)
    overall: Statistics = field(default_factory=Statistics)

    @property
    def rating(self) -> float:
        """A cautious estimate of skill, which starts at 0."""
        return round(self.mu - 3 * self.sigma, 2)


class _Source(Struct):
    shuffled: bool
    players: list[str | None] = field(default_factory=lambda: [None] * 4)
    counted: e.PartijaSettled | None = None

    @property
    def is_rated(self) -> bool:
        return self.shuffled and all(self.players)


_SOURCES = Documents("standing_sources", _Source)
_STANDINGS = Documents(
    "standings",
    Standing,
    lambda s: {
        "listed": s.rated.partijas > 0,
        "rating": s.rating,
        "wins": s.rated.wins,
        "result": s.rated.result,
    },
)
_Change = tuple[_Source, e.PartijaSettled | None, e.PartijaSettled | None]


async def _apply(connection: Connection, events: list[Placed[e.TableEvent]]) -> None:
    sources = await _SOURCES.load(connection, {event.stream for event in events})
    changes: list[_Change] = []
    for event in events:
        match data := event.data:
            case e.PartijaOpened():
                sources[event.stream] = _Source(data.shuffle == "committed")
            case e.SeatTaken():
                # Every seat is taken before play, so whoever took one last is who played in it.
                sources[event.stream].players[data.seat] = data.player
            case e.PartijaSettled() | e.PartijaVoided():
                source, settled = sources[event.stream], data if isinstance(data, e.PartijaSettled) else None
                changes.append((source, source.counted, settled))
                source.counted = settled
            case (
                e.SeatLeft()
                | e.PartijaStarted()
                | e.PartijaCancelled()
                | e.DisputeOpened()
                | e.DisputeRuled()
                | e.SeatWentAway()
                | e.SeatCameBack()
                | e.PartijaEnded()
                | e.RematchOffered()
                | e.SeatsReserved()
            ):
                pass
            case _:
                assert_never(data)
    await _SOURCES.save(connection, sources)
    if players := {player for source, _, _ in changes for player in source.players if player}:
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
    seated = {seat: standings[player] for seat, player in enumerate(source.players) if player}
    for seat, standing in seated.items():
        for statistics in [standing.overall, standing.rated] if source.is_rated else [standing.overall]:
            if old:
                statistics.count(old, seat, -1)
            if new:
                statistics.count(new, seat, +1)
    # Later ratings build on this one, so a ruling does not take it back.
    if source.is_rated and new and new.revision == 1:
        teams = [[_MODEL.rating(standing.mu, standing.sigma)] for standing in seated.values()]
        places = [float(sum(other > total for other in new.totals)) for total in new.totals]
        for standing, [rating] in zip(seated.values(), _MODEL.rate(teams, ranks=places), strict=True):
            standing.mu, standing.sigma = rating.mu, rating.sigma


LEADERBOARD = Projection("leaderboard", ("standing_sources", "standings"), (PARTIJA,), e.TableEvent, _apply)


async def standing_of(database: Database, player: str) -> Standing:
    rows = await database.read("SELECT document FROM standings WHERE id = %s", [player])
    return _STANDINGS.decode(rows[0][0]) if rows else Standing(player)


class Ranked(Struct, frozen=True):
    """`value` is the figure that the list is ordered by. Equal values share a `place`."""

    place: int
    value: float
    standing: Standing


async def best(database: Database, by: Order, after: tuple[float, str] | None, limit: int) -> list[Ranked]:
    """The standings after a given value and player."""
    # Erasure is no event, so the projection cannot know of it.
    listed = "standings s WHERE listed AND (SELECT name IS NOT NULL FROM players WHERE id = s.id)"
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
        f"SELECT {by}, document FROM {listed} AND {below} ORDER BY {by} DESC, id DESC LIMIT %(limit)s",
        cursor | {"limit": limit},
    )
    places = {last_value: higher + 1}
    return [
        Ranked(places.setdefault(figure, number), figure, _STANDINGS.decode(document))
        for number, (figure, document) in enumerate(rows, passed + 1)
    ]
