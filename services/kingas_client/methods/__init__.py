"""The clients' methods, grouped as the API is. A method whose body is `...` is made from its signature."""

from kingas_client.methods.accounts import AccountMethods
from kingas_client.methods.books import BookMethods
from kingas_client.methods.clubs import ClubMethods
from kingas_client.methods.disputes import DisputeMethods
from kingas_client.methods.history import HistoryMethods
from kingas_client.methods.notices import NoticeMethods
from kingas_client.methods.sheets import SheetMethods
from kingas_client.methods.statements import StatementMethods
from kingas_client.methods.tables import TableMethods


class Methods(
    AccountMethods,
    TableMethods,
    HistoryMethods,
    NoticeMethods,
    DisputeMethods,
    ClubMethods,
    SheetMethods,
    BookMethods,
    StatementMethods,
):
    pass
