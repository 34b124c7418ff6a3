"""Each player's statistics, and the list of the best."""

from typing import assert_never

from msgspec import Struct, field

from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.standings import MU, SIGMA, Order, Skill, Statistics, places_of, rate
from kingas_projections.documents import Documents
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection


class Standing(Struct):
    player: str
    # Only nodes of the first release show this skill, which no ruling changes. Ours is in `ratings`.
    mu: float = MU
    sigma: float = SIGMA
    rated: Statistics = field(default_factory=Statistics)
    overall: Statistics = field(default_factory=Statistics)


class _Source(Struct):
    shuffled: bool
    players: list[str | None] = field(default_factory=lambda: [None] * 4)
    counted: e.PartijaSettled | None = None
    away: list[int] = field(default_factory=list)
    ended_unscored: bool = False
    in_a_club: bool = False

    @property
    def is_rated(self) -> bool:
        return self.shuffled and all(self.players)


_SOURCES = Documents("standing_sources", _Source)
_STANDINGS = Documents(
    "standings",
    Standing,
    lambda s: {
        "listed": s.rated.partijas > 0,
        "rating": Skill(s.mu, s.sigma).rating,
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
            case e.ClubAssigned():
                sources[event.stream].in_a_club = True
            case e.SeatTaken():
                # Every seat is taken before play, so whoever took one last is who played in it.
                sources[event.stream].players[data.seat] = data.player
            case e.PartijaSettled() | e.PartijaVoided():
                source, settled = sources[event.stream], data if isinstance(data, e.PartijaSettled) else None
                if not (source.ended_unscored or source.in_a_club):
                    changes.append((source, source.counted, settled))
                    source.counted = settled
            case e.SeatWentAway() | e.SeatCameBack():
                sources[event.stream].away = sorted({*sources[event.stream].away} ^ {data.seat})
            case e.PartijaEnded():
                sources[event.stream].ended_unscored = data.deal == 1
            case (
                e.SeatLeft()
                | e.PartijaStarted()
                | e.PartijaCancelled()
                | e.DisputeOpened()
                | e.DisputeRuled()
                | e.DisputeWithdrawn()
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
                statistics.count(old, seat, source.away, -1)
            if new:
                statistics.count(new, seat, source.away, +1)
    if source.is_rated and new and new.revision == 1:
        skills = rate([Skill(s.mu, s.sigma) for s in seated.values()], places_of(new.totals, source.away))
        for standing, skill in zip(seated.values(), skills, strict=True):
            standing.mu, standing.sigma = skill.mu, skill.sigma


LEADERBOARD = Projection("leaderboard", ("standing_sources", "standings"), (PARTIJA,), e.TableEvent, _apply)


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
        (SELECT id, r.rating, wins, result, s.document FROM standings s JOIN ratings r USING (id) WHERE listed) s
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
