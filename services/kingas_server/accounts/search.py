"""Finding players by name."""

from kingas_domain.club.state import Club
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_store.database import Database

MOST_FOUND = 1000

# Accents go first, since under the C locale `lower` knows only ASCII.
_FOLDED = "lower(regexp_replace(normalize({}, NFD), '[\u0300-\u036f]', '', 'g'))"
_NAMED = f"SELECT id FROM players WHERE strpos({_FOLDED.format('name')}, {_FOLDED.format('%s')}) > 0"


async def players_named(database: Database, caller: Caller, club: Club | None, part: str) -> list[str]:
    """Those whose names hold the text, without regard to case or accents. Only staff and a club's officers may."""
    policy.clubs.search_by_name(caller, club)
    among, params = (" AND id = ANY(%s)", [list(club.members)]) if club else ("", [])
    rows = await database.read(f"{_NAMED}{among} LIMIT %s", [part, *params, MOST_FOUND + 1])
    if len(rows) > MOST_FOUND:
        raise Malformed(f"More than {MOST_FOUND} players have that in their names. Give more of the name.")
    return [player for (player,) in rows]
