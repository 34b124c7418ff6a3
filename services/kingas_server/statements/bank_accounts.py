"""The bank accounts of players and of clubs, and how to pay into one."""

from collections.abc import Collection

from kingas_client.wire.common import Page
from kingas_client.wire.statements import BankAccount, HowToPay, NewBankAccount
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.sepa import epc_text
from kingas_server import policy
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.qr import qr_image
from kingas_server.statements.reading import transfer_view
from kingas_server.statements.treasury import Treasury
from kingas_store.database import Database
from kingas_store.errors import NotFound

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


async def how_to_pay(treasury: Treasury, caller: Caller, statement: str, reference: str) -> HowToPay:
    state, club = await treasury.visible(caller, statement)
    transfer = state.transfer(reference)
    if transfer is None or not policy.money.may_see_transfer(caller, club, transfer):
        raise NotFound("transfer")
    view, account = transfer_view(state, transfer, await treasury.paid([state])), BankAccount()
    if not (view.paid or state.next):
        account = await read(treasury.database, club.id if transfer.to == HOUSE else transfer.to)
    epc = None
    if account.iban and account.name:
        epc = epc_text(account.name, account.iban, transfer.amount, club.currency, reference)
    return HowToPay(view, account, epc, await qr_image(epc) if epc else None)
