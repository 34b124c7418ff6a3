"""The ledger: entries, balances, transfers and checkpoints."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.json import encode

from kingas_client.periods import read_moment
from kingas_domain.money.currencies import DECIMALS
from kingas_domain.money.settlement import clearing
from kingas_domain.proof.receipt import Receipt
from kingas_projections.ledger import balances, entries
from kingas_server.accounts.callers import ANYONE, AUDITORS, SIGNED_IN
from kingas_server.books.access import BOOK_READERS, Account, account_for, let_ledger_catch_up
from kingas_server.books.journal import as_journal
from kingas_server.books.payments import Names
from kingas_server.books.spreadsheet import CsvLocale, as_csv
from kingas_server.books.statements import LedgerEntry, all_pages, described
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.paging import Limit, Page, PageQuery, bad_cursor
from kingas_server.http.replies import Reply, Streamed, attachment
from kingas_store.now import now

Moment = Annotated[
    str, Meta(max_length=64, description="An RFC 3339 time, or a date: its first moment in UTC.")
]


class BalancesQuery(PageQuery, frozen=True):
    player: Account | None = None
    before: Moment | None = None

    def __post_init__(self) -> None:
        read_moment("`before`", self.before)


class EntriesQuery(BalancesQuery, frozen=True):
    partija: str | None = None
    since: Moment | None = None
    format: Literal["json", "csv", "hledger"] = "json"
    locale: Annotated[CsvLocale, Meta(description="`lt` gives CSV with semicolons and decimal commas.")] = (
        "en"
    )

    def __post_init__(self) -> None:
        read_moment("`since`", self.since)
        read_moment("`before`", self.before)


class CurrenciesQuery(PageQuery, frozen=True):
    limit: Limit = 1000


class AccountBalance(balances.Balance):
    """A positive `amount` is owed to the account. `entry` is the last entry in it.

    `contestable` is the part from partijas whose dispute window, or a dispute, is open now.
    """

    names: Names


class SuggestedTransfer(Struct):
    payer: str = field(name="from")
    to: str
    amount: int
    currency: str
    names: Names


class Currency(Struct):
    """A major unit is 10 to the power of `decimals` minor units."""

    code: str
    decimals: int


@endpoint(
    "GET",
    "/v1/ledger/entries",
    BOOK_READERS,
    produces={"application/json": Page[LedgerEntry], "text/csv": str, "text/plain": str},
)
async def list_ledger_entries(call: Call, query: EntriesQuery) -> Reply:
    """Oldest first. A player gets those that post to their account. `format` exports all that match."""
    node, after, whole = call.node, query.number(), call.caller.role in AUDITORS
    since, before = read_moment("`since`", query.since), read_moment("`before`", query.before)
    selection = entries.Selection(account_for(call.caller, query.player), query.partija, since, before)
    await let_ledger_catch_up(node, query.after)
    if query.format == "csv":
        chunks = as_csv(all_pages(node, selection, after), query.locale)
        return await Streamed.start(chunks, b"text/csv; charset=utf-8", [attachment("kingas-ledger.csv")])
    if query.format == "hledger":
        chunks = as_journal(all_pages(node, selection, after))
        return await Streamed.start(
            chunks, b"text/plain; charset=utf-8", [attachment("kingas-ledger.journal")]
        )
    found = await entries.list_entries(node.database, selection, after=after, limit=query.limit + 1)
    page, cursor = query.split(found, lambda entry: entry.number)
    return Reply(encode(Page(await described(node, page, with_balances=whole), cursor)))


@endpoint("GET", "/v1/ledger/balances", BOOK_READERS)
async def list_balances(call: Call, query: BalancesQuery) -> Page[AccountBalance]:
    """One for each account and currency that has a posting: now, or `before` a moment."""
    account = account_for(call.caller, query.player)
    after_account, colon, after_currency = (query.after or "").rpartition(":")
    if query.after is not None and not colon:
        raise bad_cursor()
    await let_ledger_catch_up(call.node, query.after)
    found = await balances.list_balances(
        call.node.database,
        account=account,
        before=read_moment("`before`", query.before),
        now=now(),
        after=(after_account, after_currency),
        limit=query.limit + 1,
    )
    page, cursor = query.split(found, lambda balance: f"{balance.account}:{balance.currency}")
    names = await call.node.directory.names({balance.account for balance in page})
    items = [
        AccountBalance(b.account, b.currency, b.amount, b.contestable, b.entry, {b.account: names[b.account]})
        for b in page
    ]
    return Page(items, cursor)


@endpoint("GET", "/v1/ledger/transfers", BOOK_READERS)
async def list_transfers(call: Call, query: PageQuery) -> Page[SuggestedTransfer]:
    """Few payments that would clear every balance. A player gets those that they would make or receive."""
    account, start = account_for(call.caller, None), query.number()
    await let_ledger_catch_up(call.node, query.after)
    transfers = [
        (payer, payee, amount, currency)
        for currency, owed in sorted((await balances.outstanding(call.node.database)).items())
        for payer, payee, amount in clearing(owed)
        if account in (None, payer, payee)
    ]
    page, cursor = query.split(transfers[start:], lambda _: start + query.limit)
    names = await call.node.directory.names({party for transfer in page for party in transfer[:2]})
    return Page([SuggestedTransfer(*t, {party: names[party] for party in t[:2]}) for t in page], cursor)


@endpoint("GET", "/v1/ledger/checkpoint", SIGNED_IN)
async def get_checkpoint(call: Call) -> Receipt:
    """A signed receipt for the ledger's newest entry. Keep it for `kingas audit --since`."""
    await let_ledger_catch_up(call.node)
    return call.node.signer.receipt("ledger", await entries.ledger_head(call.node.database), now())


@endpoint("GET", "/v1/currencies", ANYONE)
async def list_currencies(call: Call, query: CurrenciesQuery) -> Page[Currency]:
    """The currencies that a stake or a payment may be in."""
    codes = [code for code in sorted(DECIMALS) if code > (query.after or "")]
    page, cursor = query.split(codes, str)
    return Page([Currency(code, DECIMALS[code]) for code in page], cursor)
