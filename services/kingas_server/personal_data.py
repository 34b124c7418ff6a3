"""Everything that is kept about a player. A feature that keeps more adds a `Part` here."""

from functools import partial

from kingas_projections.ledger.entries import Selection
from kingas_projections.scoreboard import Search
from kingas_server.accounts import devices, own_data
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.own_data import Part
from kingas_server.books.ledger import list_balances, list_entries
from kingas_server.books.payments import Payments, page_of_payments
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.own_data import own_clubs
from kingas_server.notices.reading import erase_notices, own_notices
from kingas_server.statements import bank_accounts
from kingas_server.statements.names import list_own_names
from kingas_server.tables.scoreboards import list_partijas
from kingas_store.database import Database
from kingas_store.log import Log


def personal_data(
    database: Database, log: Log, identities: Identities, payments: Payments, clubs: Clubs
) -> list[Part]:
    return [
        Part("devices", lambda me, paging: devices.list_devices(database, me, me.id, paging)),
        Part("texts", partial(own_data.list_texts, database), own_data.erase_texts),
        Part(
            "partijas",
            lambda me, paging: list_partijas(
                database, identities, me, None, paging, search=Search(), player=me.id, name=None
            ),
        ),
        Part(
            "balances",
            lambda me, paging: list_balances(
                database, identities, me, None, paging, player=None, before=None
            ),
        ),
        Part(
            "ledger_entries",
            lambda me, paging: list_entries(database, log, identities, me, None, Selection(), paging),
        ),
        Part(
            "payments",
            lambda me, paging: page_of_payments(database, payments, log, identities, me, None, paging, None),
        ),
        Part("notices", partial(own_notices, database), erase_notices),
        Part("clubs", partial(own_clubs, database, clubs)),
        # A trigger in the database erases these two.
        Part("bank_accounts", partial(bank_accounts.list_own, database)),
        Part("names_in_statements", partial(list_own_names, database)),
    ]
