"""Everything that is kept about a player. A feature that keeps more adds a `Part` here."""

from functools import partial

from kingas_projections.ledger.entries import Selection
from kingas_projections.scoreboard import Search
from kingas_server.accounts import devices, own_data
from kingas_server.accounts.own_data import Part
from kingas_server.books.ledger import Ledger
from kingas_server.books.payments import Payments
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.own_data import own_clubs
from kingas_server.notices.reading import erase_notices, own_notices
from kingas_server.statements import bank_accounts
from kingas_server.statements.names import list_own_names
from kingas_server.tables.scoreboards import Scoreboards
from kingas_store.database import Database


def personal_data(
    database: Database, scoreboards: Scoreboards, ledger: Ledger, payments: Payments, clubs: Clubs
) -> list[Part]:
    return [
        Part("devices", lambda me, paging: devices.list_devices(database, me, me.id, paging)),
        Part("texts", partial(own_data.list_texts, database), own_data.erase_texts),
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
        Part("clubs", partial(own_clubs, database, clubs)),
        # A trigger in the database erases these two.
        Part("bank_accounts", partial(bank_accounts.list_own, database)),
        Part("names_in_statements", partial(list_own_names, database)),
    ]
