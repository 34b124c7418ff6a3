"""Each player's rating, over the partijas as they stand after rulings, in the order in which they ended."""

from collections.abc import AsyncIterator, Collection
from typing import assert_never

from msgspec import Struct, field

from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.standings import Skill, places_of, rate
from kingas_projections.documents import Documents
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection

# Few enough that rating them does not hold up the moves on this loop.
PAGE = 250


class _Source(Struct):
    players: list[str | None] = field(default_factory=lambda: [None] * 4)
    away: list[int] = field(default_factory=list)
    ended_unscored: bool = False
    in_a_club: bool = False
    position: int | None = None
    # None once the partija is void.
    places: tuple[int, ...] | None = None
    # The skills that the players brought, from which a ruling rates the partija again.
    before: dict[str, Skill] = field(default_factory=dict)


_SOURCES = Documents("rating_sources", _Source, lambda source: {"position": source.position})
_SKILLS = Documents("ratings", Skill, lambda skill: {"rating": skill.rating})
_Event = (
    e.PartijaOpened
    | e.ClubAssigned
    | e.SeatTaken
    | e.SeatWentAway
    | e.SeatCameBack
    | e.PartijaEnded
    | e.PartijaSettled
    | e.PartijaVoided
)


async def _apply(connection: Connection, events: list[Placed[_Event]]) -> None:
    sources = await _SOURCES.load(connection, {event.stream for event in events})
    changed: dict[str, int] = {}
    for event in events:
        if isinstance(event.data, e.PartijaOpened) and event.data.shuffle == "committed":
            sources[event.stream] = _Source()
        if source := sources.get(event.stream):
            _mark(source, event)
            if source.position:
                changed[event.stream] = source.position
    await _SOURCES.save(connection, sources)
    if changed:
        players = {player for partija in changed for player in sources[partija].players if player}
        await _rate_from(connection, min(changed.values()), changed, await _SKILLS.load(connection, players))


def _mark(source: _Source, event: Placed[_Event]) -> None:
    match data := event.data:
        case e.PartijaOpened():
            pass
        case e.ClubAssigned():
            source.in_a_club = True
        case e.SeatTaken():
            # Every seat is taken before play, so whoever took one last is who played in it.
            source.players[data.seat] = data.player
        case e.SeatWentAway() | e.SeatCameBack():
            source.away = sorted({*source.away} ^ {data.seat})
        case e.PartijaEnded():
            source.ended_unscored = data.deal == 1
        case e.PartijaSettled():
            if all(source.players) and not (source.ended_unscored or source.in_a_club):
                source.position = source.position or event.position
                source.places = places_of(data.totals, source.away)
        case e.PartijaVoided():
            source.places = None
        case _:
            assert_never(data)


async def _rate_from(
    connection: Connection, position: int, changed: Collection[str], stored: dict[str, Skill]
) -> None:
    """Rate the changed partijas, and again each later one to which somebody now brings another skill."""
    skills: dict[str, Skill] = {}
    async for page in _rated_since(connection, position):
        rated = {}
        for partija, source in page:
            players = [player for player in source.players if player]
            if partija in changed or any(player in skills for player in players):
                known = source.before or stored
                before = [skills.get(player) or known.get(player) or Skill() for player in players]
                source.before = dict(zip(players, before, strict=True))
                after = rate(before, source.places) if source.places else before
                skills.update(zip(players, after, strict=True))
                rated[partija] = source
        await _SOURCES.save(connection, rated)
    await _SKILLS.save(connection, skills)


async def _rated_since(connection: Connection, position: int) -> AsyncIterator[list[tuple[str, _Source]]]:
    while rows := await connection.fetch(
        "SELECT position, id, document FROM rating_sources WHERE position >= %s ORDER BY position LIMIT %s",
        [position, PAGE],
    ):
        yield [(partija, _SOURCES.decode(document)) for _, partija, document in rows]
        position = rows[-1][0] + 1


RATINGS = Projection("ratings", ("rating_sources", "ratings"), (PARTIJA,), _Event, _apply)


async def rating_of(database: Database, player: str) -> float:
    rows = await database.read("SELECT rating FROM ratings WHERE id = %s", [player])
    return rows[0][0] if rows else Skill().rating
