"""Each player's rating, over the partijas as they stand after rulings, in the order in which they ended."""

from collections.abc import AsyncIterator, Collection

from msgspec import field

from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.standings import Skill, places_of, rate
from kingas_projections.documents import Documents
from kingas_projections.lineups import Lineup, LineupEvent
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection

# Few enough that rating them does not hold up the moves on this loop.
PAGE = 250


class _Source(Lineup):
    position: int | None = None
    # None once the partija is void.
    places: tuple[int, ...] | None = None
    # The skills that the players brought, from which a ruling rates the partija again.
    before: dict[str, Skill] = field(default_factory=dict)


_SOURCES = Documents("rating_sources", _Source, lambda source: {"position": source.position})
_SKILLS = Documents("ratings", Skill, lambda skill: {"rating": skill.rating})
_Event = LineupEvent | e.PartijaOpened | e.PartijaSettled | e.PartijaVoided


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
        players = {player for partija in changed for player in sources[partija].players}
        await _rate_from(connection, min(changed.values()), changed, await _SKILLS.load(connection, players))


def _mark(source: _Source, event: Placed[_Event]) -> None:
    source.follow(data := event.data)
    if isinstance(data, e.PartijaSettled) and source.counts and not source.club:
        source.position = source.position or event.position
        source.places = places_of(data.totals, source.away)
    elif isinstance(data, e.PartijaVoided):
        source.places = None


async def _rate_from(
    connection: Connection, position: int, changed: Collection[str], stored: dict[str, Skill]
) -> None:
    """Rate the changed partijas, and again each later one to which somebody now brings another skill."""
    skills: dict[str, Skill] = {}
    async for page in _rated_since(connection, position):
        rated = {}
        for partija, source in page:
            players = source.players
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
