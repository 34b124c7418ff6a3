"""Frontends' keys that reach one club."""

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.accounts import keys
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs, visible_club
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database

MOST_KEYS = 20


async def create_key(database: Database, clubs: Clubs, caller: Caller, club: str, name: str) -> KeyToken:
    if len((await list_keys(database, clubs, caller, club, Paging(None, MOST_KEYS))).items) == MOST_KEYS:
        raise WrongMoment("too_many", f"A club may have {MOST_KEYS} keys. Revoke one first.")
    return await keys.create_key(database, NewKey("frontend", name), club=club)


async def list_keys(
    database: Database, clubs: Clubs, caller: Caller, club: str, paging: Paging
) -> Page[StaffKey]:
    policy.clubs.manage_club(caller, await visible_club(clubs, caller, club))
    return await keys.list_keys(database, paging, club=club)


async def revoke_key(
    database: Database, clubs: Clubs, identities: Identities, caller: Caller, club: str, key: str
) -> None:
    policy.clubs.manage_club(caller, await visible_club(clubs, caller, club))
    await keys.revoke_key(database, identities, key, club=club)
