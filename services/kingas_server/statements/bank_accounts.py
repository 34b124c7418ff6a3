"""The bank accounts of players and of clubs."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from kingas_client.wire.common import Page
from kingas_client.wire.notices import CredentialsChange
from kingas_client.wire.statements import BankAccount, NewBankAccount
from kingas_domain.books.payments import HOUSE
from kingas_domain.club.commands import ChangeBankAccount, ClubCommand
from kingas_domain.club.state import Club
from kingas_domain.errors import WrongMoment
from kingas_domain.timestamps import Timestamp
from kingas_projections.clubs import clubs_of
from kingas_projections.ledger.balances import clubs_with_account
from kingas_server import policy
from kingas_server.accounts.credentials import require_fresh_sign_in
from kingas_server.accounts.tokens import lock_player
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import require_caught_up
from kingas_server.core.paging import Paging
from kingas_store.database import Connection, Database
from kingas_store.now import now

# Longer than a month, so that a change is shown with at least one monthly statement.
RECENT = timedelta(days=45)

_SAVE = """
    INSERT INTO bank_accounts VALUES (%(owner)s, %(iban)s, %(name)s)
    ON CONFLICT (owner) DO UPDATE SET iban = excluded.iban, name = excluded.name
"""


@dataclass(frozen=True)
class BankAccounts:
    """A change goes into the history of each club that it bears on before it holds, so none goes unrecorded."""

    database: Database
    clubs: Clubs
    tell: Callable[[Connection, str, CredentialsChange], Awaitable[None]]

    async def get_own(self, caller: Caller, player: str) -> BankAccount:
        policy.money.manage_bank_account(caller, player)
        return await read(self.database, player)

    async def set_own(self, caller: Caller, player: str, new: NewBankAccount | None) -> BankAccount:
        async def require_the_player(connection: Connection) -> None:
            await lock_player(connection, player, caller)
            await require_fresh_sign_in(connection, caller)

        account = _as_account(new)
        if account != await self.get_own(caller, player):
            async with self.database.transaction() as connection:
                await require_the_player(connection)
            await self._record(
                ChangeBankAccount(caller.id, player, via=caller.via), player, is_removal=not new
            )
            async with self.database.transaction() as connection:
                await require_the_player(connection)
                await _store(player, account, connection)
                await self.tell(connection, player, "bank_account")
        return account

    async def _record(self, change: ChangeBankAccount, player: str, *, is_removal: bool) -> None:
        """A former member who is owed money is still paid into their account."""
        for projection in ("clubs", "ledger"):
            await require_caught_up(self.database, projection)
        present = await clubs_of(self.database, player)
        for club in sorted({*present, *await clubs_with_account(self.database, player)}):
            try:
                await self.clubs.execute(club, lambda *_: [change])
            except WrongMoment:
                # An account that has been changed too often can still be removed.
                if not is_removal:
                    raise

    async def get_house(self, caller: Caller, club: str) -> BankAccount:
        policy.money.keep_books(caller, (await self.clubs.current(club)).state)
        return await read(self.database, club)

    async def set_house(self, caller: Caller, club: str, new: NewBankAccount | None) -> BankAccount:
        def plan(state: Club, at: Timestamp) -> list[ClubCommand]:
            policy.money.keep_books(caller, state)
            policy.players.bind_money(caller)
            return [ChangeBankAccount(caller.id, None, via=caller.via)]

        account = _as_account(new)
        if account != await self.get_house(caller, club):
            await self.clubs.execute(club, plan, also=partial(_store, club, account))
        return account


def _as_account(new: NewBankAccount | None) -> BankAccount:
    return BankAccount(new.iban, new.name) if new else BankAccount()


async def _store(owner: str, account: BankAccount, connection: Connection) -> None:
    query = _SAVE if account.iban else "DELETE FROM bank_accounts WHERE owner = %(owner)s"
    await connection.fetch(query, {"owner": owner, "iban": account.iban, "name": account.name})


def recent_change(club: Club, payee: str) -> Timestamp | None:
    """When the account was last changed, if a payer should think twice about it."""
    last = max(club.bank_changes.get(None if payee == HOUSE else payee, ()), default=None)
    is_recent = last and datetime.fromisoformat(now()) - datetime.fromisoformat(last) < RECENT
    return last if is_recent else None


async def accounts_of(database: Database, owners: Collection[str]) -> dict[str, BankAccount]:
    rows = await database.read(
        "SELECT owner, iban, name FROM bank_accounts WHERE owner = ANY(%s)", [list(owners)]
    )
    return {owner: BankAccount(iban, name) for owner, iban, name in rows}


async def read(database: Database, owner: str) -> BankAccount:
    return (await accounts_of(database, [owner])).get(owner, BankAccount())


async def erase(connection: Connection, player: str) -> None:
    await _store(player, BankAccount(), connection)


async def list_own(database: Database, me: Caller, paging: Paging) -> Page[BankAccount]:
    return Page(list((await accounts_of(database, [me.id])).values()), None)
