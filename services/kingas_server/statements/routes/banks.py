"""Bank accounts, and bank statements."""

from typing import Annotated, Literal

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from kingas_bankfiles.dates import DateOrder
from kingas_bankfiles.statement import LARGEST_FILE, ReadingOptions
from kingas_client.wire.statements import (
    BankAccount,
    BankPreview,
    BookedRows,
    NewBankAccount,
    NewBankBookings,
)
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books.payments import Payments
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.statements import bank_accounts, bank_statements
from kingas_store.database import Database

_PLAYER = [Allow(policy.money.manage_bank_account)]
_TREASURER = [Allow(policy.money.keep_books)]
_OWN, _HOUSE = "/v1/players/{id:str}/bank-account", "/v1/clubs/{id:str}/bank-account"

Header = Annotated[
    str | None, QueryParameter(max_length=200, description="The file's header for this column.")
]
Encoding = Annotated[
    str | None, QueryParameter(max_length=40, description="If it is not UTF-8, UTF-16 or Windows-1257.")
]


@get(_OWN, guards=_PLAYER)
async def get_bank_account(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str]
) -> BankAccount:
    """The player's own."""
    return await bank_accounts.read(database, bank_accounts.own(caller, id))


@put(_OWN, guards=_PLAYER)
async def set_bank_account(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewBankAccount]
) -> BankAccount:
    """Whoever a statement tells to pay the player sees it, and so do that club's treasurer and auditor."""
    return await bank_accounts.save(database, bank_accounts.own(caller, id), data)


@delete(_OWN, guards=_PLAYER)
async def remove_bank_account(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str]
) -> None:
    """Erasing the player does this too."""
    await bank_accounts.remove(database, bank_accounts.own(caller, id))


@get(_HOUSE, guards=_TREASURER)
async def get_club_bank_account(
    database: Injected[Database], clubs: Injected[Clubs], caller: Injected[Caller], id: FromPath[str]
) -> BankAccount:
    """The account into which members pay `house`."""
    return await bank_accounts.read(database, await bank_accounts.of_house(clubs, caller, id))


@put(_HOUSE, guards=_TREASURER)
async def set_club_bank_account(
    database: Injected[Database],
    clubs: Injected[Clubs],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewBankAccount],
) -> BankAccount:
    """The treasurer says where members are to pay `house`."""
    return await bank_accounts.save(database, await bank_accounts.of_house(clubs, caller, id), data)


@delete(_HOUSE, guards=_TREASURER)
async def remove_club_bank_account(
    database: Injected[Database], clubs: Injected[Clubs], caller: Injected[Caller], id: FromPath[str]
) -> None:
    """Transfers to `house` then have no QR code."""
    await bank_accounts.remove(database, await bank_accounts.of_house(clubs, caller, id))


@post(
    "/v1/clubs/{id:str}/bank-statements",
    guards=_TREASURER,
    status_code=200,
    request_max_body_size=LARGEST_FILE,
    takes_a_file=True,
    refusals={422: ("unreadable_file",)},
)
async def preview_bank_statement(
    payments: Injected[Payments],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    body: bytes,
    encoding: Encoding = None,
    decimal_mark: FromQuery[Literal[".", ","] | None] = None,
    date_order: FromQuery[DateOrder | None] = None,
    date_column: Header = None,
    amount_column: Header = None,
    direction_column: Header = None,
) -> BankPreview:
    """The body is the file: camt.053, CSV or XLSX, of at most 2 MiB and 5,000 rows. Nothing is booked or kept."""
    headers = {"date": date_column, "amount": amount_column, "direction": direction_column}
    options = ReadingOptions(
        encoding, decimal_mark, date_order, {name: it for name, it in headers.items() if it}
    )
    return await bank_statements.preview(payments, identities, caller, id, body, options)


@post("/v1/clubs/{id:str}/bank-bookings", guards=_TREASURER, status_code=200)
async def book_bank_rows(
    payments: Injected[Payments], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewBankBookings]
) -> BookedRows:
    """Accept rows of a preview. Each is booked once, however often it is sent."""
    return await bank_statements.book(payments, caller, id, data.bookings)


HANDLERS = [
    get_bank_account,
    set_bank_account,
    remove_bank_account,
    get_club_bank_account,
    set_club_bank_account,
    remove_club_bank_account,
    preview_bank_statement,
    book_bank_rows,
]
