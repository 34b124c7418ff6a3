"""Which clubs each player is in, and the results that a club's standings are made of."""

from kingas_domain.club.decide import CLUB
from kingas_domain.club.events import ClubCreated, MemberJoined, MemberLeft
from kingas_domain.partija import events as e
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.screening.first_moves import MissedStart
from kingas_domain.sheet.decide import SHEET
from kingas_domain.sheet.events import SheetEntered
from kingas_domain.timestamps import Timestamp
from kingas_projections.documents import Documents
from kingas_projections.lineups import Lineup, LineupEvent
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection


class PlayedInClub(Lineup):
    """One partija of a club. `at` is when it first ended, and `settled` follows the rulings.

    `position` is that of its last change in the feed.
    """

    id: str
    shuffled: bool
    paper: bool = False
    at: Timestamp | None = None
    settled: e.PartijaSettled | None = None
    last_seated: int = 0
    # If a missed first move made it void: whose seat, and when.
    missed_by: int | None = None
    missed_at: Timestamp | None = None
    position: int = 0


_RESULTS = Documents(
    "club_results",
    PlayedInClub,
    lambda it: {
        "club": it.club,
        "at": it.at if it.shuffled and it.counts and it.settled else None,
        "position": it.position,
        "missed_at": it.missed_at,
    },
)
_Event = (
    LineupEvent
    | e.PartijaOpened
    | e.PartijaSettled
    | e.PartijaVoided
    | e.PartijaAbandoned
    | ClubCreated
    | MemberJoined
    | MemberLeft
)


async def _apply(connection: Connection, events: list[Placed[_Event]]) -> None:
    results = await _RESULTS.load(connection, {event.stream for event in events})
    shuffled = False
    for event in events:
        match data := event.data:
            case ClubCreated() | MemberJoined():
                player = data.created_by if isinstance(data, ClubCreated) else data.player
                await connection.fetch("INSERT INTO club_members VALUES (%s, %s)", [player, event.stream])
            case MemberLeft():
                await connection.fetch(
                    "DELETE FROM club_members WHERE player = %s AND club = %s", [data.player, event.stream]
                )
            case e.PartijaOpened():
                # If the table is a club's, the very next event says so.
                shuffled = data.shuffle == "committed"
            case e.ClubAssigned():
                results[event.stream] = PlayedInClub(event.stream, shuffled)
            case SheetEntered():
                results[event.stream] = PlayedInClub(
                    event.stream, shuffled=True, paper=True, at=data.played_at
                )
        if played := results.get(event.stream):
            played.follow(data)
            played.position = event.position
            if isinstance(data, e.PartijaSettled):
                played.at, played.settled = played.at or event.at, data
            elif isinstance(data, e.PartijaVoided):
                played.settled = None
            elif isinstance(data, e.SeatTaken):
                played.last_seated = data.seat
            elif isinstance(data, e.PartijaAbandoned) and data.seat is not None:
                played.missed_by, played.missed_at = data.seat, event.at
    await _RESULTS.save(connection, results)


CLUBS = Projection("clubs", ("club_members", "club_results"), (CLUB, PARTIJA, SHEET), _Event, _apply)


async def clubs_of(database: Database, player: str) -> list[str]:
    rows = await database.read("SELECT club FROM club_members WHERE player = %s", [player])
    return sorted(club for (club,) in rows)


async def all_clubs(database: Database, after: str, limit: int) -> list[str]:
    rows = await database.read(
        "SELECT DISTINCT club FROM club_members WHERE club > %s ORDER BY club LIMIT %s", [after, limit]
    )
    return [club for (club,) in rows]


async def changes_of_results(
    database: Database, club: str, since: Timestamp | None, before: Timestamp | None, position: int
) -> tuple[int, Timestamp | None]:
    """Of the results that changed after a position: the newest position, and the earliest time within the period."""
    [(newest, earliest)] = await database.read(
        """
        SELECT max(position), min(ended) FILTER (WHERE ended >= %s AND ended < %s) FROM (
            SELECT position, (document::json ->> 'at') COLLATE "C" AS ended FROM club_results
            WHERE club = %s AND position > %s ORDER BY position
        ) AS changed
        """,
        [since or "", before or "~", club, position],
    )
    return position if newest is None else newest, earliest


async def list_results(
    database: Database,
    club: str,
    since: Timestamp | None,
    before: Timestamp | None,
    *,
    after: tuple[str, str] = ("", ""),
    limit: int | None = None,
) -> list[PlayedInClub]:
    """Those that count in the standings, oldest first. `after` is a time and an id."""
    rows = await database.read(
        """
        SELECT document FROM club_results
        WHERE club = %s AND at >= %s AND at < %s AND (at, id) > (%s, %s) ORDER BY at, id LIMIT %s
        """,
        [club, since or "", before or "~", *after, limit],
    )
    return [_RESULTS.decode(document) for (document,) in rows]


async def missed_starts(
    database: Database, club: str, since: Timestamp | None, before: Timestamp | None, limit: int
) -> list[MissedStart]:
    """Newest first."""
    rows = await database.read(
        """
        SELECT document FROM club_results WHERE club = %s AND missed_at >= %s AND missed_at < %s
        ORDER BY missed_at DESC LIMIT %s
        """,
        [club, since or "", before or "~", limit],
    )
    voided = [_RESULTS.decode(document) for (document,) in rows]
    return [MissedStart(it.id, it.players[it.missed_by or 0], it.players[it.last_seated]) for it in voided]
