"""The bank accounts of players and of clubs."""

from collections.abc import Collection

from kingas_client.wire.common import Page
from kingas_client.wire.statements import BankAccount, NewBankAccount
from kingas_server import policy
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database

# The lock makes a player's erasure come wholly before this or wholly after it.
_SAVE = """
    WITH player AS (SELECT name FROM players WHERE id = %(owner)s FOR SHARE)
    INSERT INTO bank_accounts SELECT %(owner)s, %(iban)s, %(name)s
    WHERE (SELECT count(*) FROM player WHERE name IS NULL) = 0
    ON CONFLICT (owner) DO UPDATE SET iban = excluded.iban, name = excluded.name
"""


def own(caller: Caller, player: str) -> str:
    """The owner of a player's bank account, if the caller may handle it."""
    policy.money.manage_bank_account(caller, player)
    return player


async def of_house(clubs: Clubs, caller: Caller, club: str) -> str:
    """The owner of a club's bank account, if the caller may handle it."""
    policy.money.keep_books(caller, (await clubs.current(club)).state)
    return club


async def accounts_of(database: Database, owners: Collection[str]) -> dict[str, BankAccount]:
    rows = await database.read(
        "SELECT owner, iban, name FROM bank_accounts WHERE owner = ANY(%s)", [list(owners)]
    )
    return {owner: BankAccount(iban, name) for owner, iban, name in rows}


async def read(database: Database, owner: str) -> BankAccount:
    return (await accounts_of(database, [owner])).get(owner, BankAccount())


async def save(database: Database, owner: str, new: NewBankAccount) -> BankAccount:
    async with database.connection() as connection:
        await connection.fetch(_SAVE, {"owner": owner, "iban": new.iban, "name": new.name})
    return BankAccount(new.iban, new.name)


async def remove(database: Database, owner: str) -> None:
    async with database.connection() as connection:
        await connection.fetch("DELETE FROM bank_accounts WHERE owner = %s", [owner])


async def list_own(database: Database, me: Caller, paging: Paging) -> Page[BankAccount]:
    return Page(list((await accounts_of(database, [me.id])).values()), None)
