"""Bank accounts, and bank files."""

from typing import Annotated, Literal

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter, RawBody

from kingas_bankfiles.dates import DateOrder
from kingas_bankfiles.statement import LARGEST_FILE, ReadingOptions
from kingas_client.wire.banks import BankPreview, BookedRows, FirstRows, NewBankBookings
from kingas_client.wire.statements import BankAccount, NewBankAccount
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.statements.bank_accounts import BankAccounts
from kingas_server.statements.bank_bookings import BankBookings
from kingas_server.statements.bank_statements import BankFiles

_PLAYER = [Allow(policy.money.manage_bank_account)]
_TREASURER = [Allow(policy.money.keep_books)]
_AUDITOR = [Allow(policy.money.audit_books)]
_OWN, _HOUSE = "/v1/players/{id:str}/bank-account", "/v1/clubs/{id:str}/bank-account"

Header = Annotated[
    str | None,
    QueryParameter(
        max_length=200, description="The file's header for this column, or its place, such as `#3`."
    ),
]
Encoding = Annotated[
    str | None,
    QueryParameter(
        max_length=40, description="If it is not UTF-8, UTF-16, Windows-1257 or, outside the Baltics, 1252."
    ),
]
Checked = Annotated[
    str | None, QueryParameter(max_length=64, description="Hold this statement's payments against the file.")
]


@get(_OWN, guards=_PLAYER)
async def get_bank_account(
    bank_accounts: Injected[BankAccounts], caller: Injected[Caller], id: FromPath[str]
) -> BankAccount:
    """The player's own."""
    return await bank_accounts.get_own(caller, id)


@put(_OWN, guards=_PLAYER, refusals={403: ("fresh_sign_in_needed",), 409: ("too_many",)})
async def set_bank_account(
    bank_accounts: Injected[BankAccounts],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewBankAccount],
) -> BankAccount:
    """Whoever a statement tells to pay the player sees it, and so do that club's treasurer and auditor."""
    return await bank_accounts.set_own(caller, id, data)


@delete(_OWN, guards=_PLAYER, refusals={403: ("fresh_sign_in_needed",)})
async def remove_bank_account(
    bank_accounts: Injected[BankAccounts], caller: Injected[Caller], id: FromPath[str]
) -> None:
    """Erasing the player does this too."""
    await bank_accounts.set_own(caller, id, None)


@get(_HOUSE, guards=_TREASURER)
async def get_club_bank_account(
    bank_accounts: Injected[BankAccounts], caller: Injected[Caller], id: FromPath[str]
) -> BankAccount:
    """The account into which members pay `house`."""
    return await bank_accounts.get_house(caller, id)


@put(_HOUSE, guards=_TREASURER, refusals={409: ("too_many",)})
async def set_club_bank_account(
    bank_accounts: Injected[BankAccounts],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewBankAccount],
) -> BankAccount:
    """The treasurer says where members are to pay `house`."""
    return await bank_accounts.set_house(caller, id, data)


@delete(_HOUSE, guards=_TREASURER, refusals={409: ("too_many",)})
async def remove_club_bank_account(
    bank_accounts: Injected[BankAccounts], caller: Injected[Caller], id: FromPath[str]
) -> None:
    """Transfers to `house` then have no QR code."""
    await bank_accounts.set_house(caller, id, None)


@post(
    "/v1/clubs/{id:str}/bank-statements",
    guards=_AUDITOR,
    status_code=200,
    request_max_body_size=LARGEST_FILE,
    takes_a_file=True,
    refusals={422: ("unreadable_file", "too_heavy")},
)
async def preview_bank_statement(
    bank_files: Injected[BankFiles],
    caller: Injected[Caller],
    id: FromPath[str],
    body: RawBody,
    statement: Checked = None,
    encoding: Encoding = None,
    decimal_mark: FromQuery[Literal[".", ","] | None] = None,
    date_order: FromQuery[DateOrder | None] = None,
    date_column: Header = None,
    amount_column: Header = None,
    direction_column: Header = None,
    debit_column: Header = None,
    credit_column: Header = None,
    currency_column: Header = None,
    name_column: Header = None,
    iban_column: Header = None,
    text_column: Header = None,
) -> BankPreview:
    """The body is the file: camt, CSV or XLSX, of at most 2 MiB and 5,000 rows. Nothing is booked or kept."""
    headers = {"date": date_column, "amount": amount_column, "direction": direction_column}
    headers |= {"debit": debit_column, "credit": credit_column, "currency": currency_column}
    headers |= {"name": name_column, "iban": iban_column, "text": text_column}
    options = ReadingOptions(
        encoding, decimal_mark, date_order, {name: it for name, it in headers.items() if it}
    )
    return await bank_files.preview(caller, id, body, options, statement)


@post(
    "/v1/clubs/{id:str}/bank-statements/first-rows",
    guards=_AUDITOR,
    status_code=200,
    request_max_body_size=LARGEST_FILE,
    takes_a_file=True,
    refusals={422: ("unreadable_file", "too_heavy")},
)
async def read_first_rows(
    bank_files: Injected[BankFiles],
    caller: Injected[Caller],
    id: FromPath[str],
    body: RawBody,
    encoding: Encoding = None,
) -> FirstRows:
    """The top of a bank file as cells, for a person to say which column is which."""
    return await bank_files.first_rows(caller, id, body, ReadingOptions(encoding))


@post("/v1/clubs/{id:str}/bank-bookings", guards=_TREASURER, status_code=200)
async def book_bank_rows(
    bank_bookings: Injected[BankBookings],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewBankBookings],
) -> BookedRows:
    """Accept rows of a preview. Each is booked once, however often it is sent."""
    return await bank_bookings.book(caller, id, data.bookings)


HANDLERS = [
    get_bank_account,
    set_bank_account,
    remove_bank_account,
    get_club_bank_account,
    set_club_bank_account,
    remove_club_bank_account,
    preview_bank_statement,
    read_first_rows,
    book_bank_rows,
]
