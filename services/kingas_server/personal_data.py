"""Everything that is kept about a player. A feature adds here its `Part`, and what stands in the way of erasure."""

from contextlib import suppress
from functools import partial

from kingas_domain.errors import WrongMoment
from kingas_domain.partija.commands import Cancel
from kingas_projections.ledger.balances import has_balance, has_contestable_money
from kingas_projections.ledger.entries import Selection
from kingas_projections.ledger.reader import BookReader
from kingas_projections.scoreboard import Search, is_at_a_table, open_tables_of
from kingas_server.accounts.devices import Devices
from kingas_server.accounts.own_data import Erasure, Part, list_texts
from kingas_server.books.ledger import Ledger
from kingas_server.books.payments import Payments
from kingas_server.books.transfers import Transfers
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.leaving import Departures
from kingas_server.clubs.own_data import own_clubs
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import require_caught_up
from kingas_server.notices.reading import erase_notices, own_notices
from kingas_server.statements import bank_accounts
from kingas_server.statements.names import erase_names, list_own_names
from kingas_server.tables.partijas import Partijas
from kingas_server.tables.scoreboards import Scoreboards
from kingas_server.webhooks.subscriptions import PushSubscriptions
from kingas_store.database import Database
from kingas_store.now import now
from kingas_store.texts import erase_texts


def personal_data(
    database: Database,
    devices: Devices,
    scoreboards: Scoreboards,
    ledger: Ledger,
    payments: Payments,
    clubs: Clubs,
    push_subscriptions: PushSubscriptions,
) -> list[Part]:
    return [
        Part("devices", lambda me, paging: devices.list(me, me.id, paging)),
        Part("texts", partial(list_texts, database), erase_texts),
        Part(
            "partijas",
            lambda me, paging: scoreboards.list_partijas(
                me, None, paging, search=Search(), player=me.id, name=None
            ),
        ),
        Part("balances", lambda me, paging: ledger.list_balances(me, None, paging)),
        Part("ledger_entries", lambda me, paging: ledger.list_entries(me, None, Selection(), paging)),
        Part("payments", lambda me, paging: payments.list_payments(me, None, paging)),
        Part("notices", partial(own_notices, database), erase_notices),
        # They are erased with the devices.
        Part("push_subscriptions", lambda me, paging: push_subscriptions.page(me, me.id, paging)),
        Part("clubs", partial(own_clubs, database, clubs)),
        Part("bank_accounts", partial(bank_accounts.list_own, database), bank_accounts.erase),
        Part("names_in_statements", partial(list_own_names, database), erase_names),
    ]


def erasure(database: Database, partijas: Partijas, departures: Departures, transfers: Transfers) -> Erasure:
    async def require_no_seat(caller: Caller, player: str, force: bool) -> None:
        await require_caught_up(database, "scoreboard")
        if await is_at_a_table(database, player):
            raise WrongMoment("still_playing", "The player sits at a table that is open or in play.")

    async def require_square(caller: Caller, player: str, force: bool) -> None:
        if force:
            return
        await require_caught_up(database, "ledger")
        book = BookReader(database, None)
        if not await has_balance(book, player) and await has_contestable_money(book, player, now()):
            detail = "A ruling could still change the player's money: a dispute, or its window, is open."
            raise WrongMoment("money_contestable", detail)
        if await transfers.is_outstanding(None, player):
            detail = "The player owes money or is owed some. Record it as paid, or have an admin add `?force=true`."
            raise WrongMoment("balance_outstanding", detail)

    async def cancel_tables(caller: Caller, player: str, force: bool) -> None:
        for table in await open_tables_of(database, player):
            # The table may have started meanwhile, and then belongs to those who play at it.
            with suppress(WrongMoment):
                await partijas.execute(table, lambda *_: [Cancel(caller.actor)])

    return Erasure([require_no_seat, require_square], departures.leave_every_club, [cancel_tables])
