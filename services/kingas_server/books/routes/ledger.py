"""The ledger, and its audit."""

from typing import Annotated, Literal

from litestar import Response, get
from litestar.params import FromPath, FromQuery, QueryParameter

from kingas_client.wire.books import (
    AccountBalance,
    Actor,
    ClubEventPage,
    Currency,
    DebtParts,
    IssuedLinkCode,
    LedgerEntry,
    LedgerPage,
    LedgerSourcePage,
    PartijaAudit,
    PeriodBalance,
    SettledRecords,
    SuggestedTransfer,
)
from kingas_client.wire.common import Page
from kingas_domain.club.state import Club
from kingas_domain.receipt import Receipt
from kingas_server import policy
from kingas_server.books.actors import Actors
from kingas_server.books.audit import Audits
from kingas_server.books.journal import as_journal
from kingas_server.books.ledger import Ledger, page_of_currencies
from kingas_server.books.sources import MOST_RECORDS, Sources
from kingas_server.books.spreadsheet import as_csv
from kingas_server.books.transfers import Transfers
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging
from kingas_server.core.period import read_period
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import AccountInQuery, Cursor, Injected, Limit, Locale, Moment, TimeZone
from kingas_server.routing.responses import Streamed, attachment


def _behind_header(behind_s: int) -> dict[str, str]:
    """For the answers that have no place for `behind_s`."""
    return {"kingas-behind-s": str(behind_s)} if behind_s else {}


@get("/v1/ledger/entries", guards=[Allow(policy.money.read_account)], exports=("text/csv", "text/plain"))
async def list_ledger_entries(
    ledger: Injected[Ledger],
    caller: Injected[Caller],
    paging: Injected[Paging],
    book: Injected[Club | None],
    player: AccountInQuery = None,
    before: Moment = None,
    partija: FromQuery[str | None] = None,
    since: Moment = None,
    format: FromQuery[Literal["json", "csv", "hledger"]] = "json",
    locale: Locale = "en",
    time_zone: TimeZone = None,
    totals: Annotated[
        bool, QueryParameter(description="An export gets each account's opening, change and closing.")
    ] = False,
) -> Response[LedgerPage[LedgerEntry]]:
    """Oldest first. A player gets those that post to their account. `format` exports all that match.

    An export from a ledger that is behind has the header `Kingas-Behind-S`, and `-incomplete` in its name.
    """
    period = read_period(since, before, time_zone, book)
    selection = await ledger.selection(book, period, player, partija)
    if format == "json":
        return Response(await ledger.list_entries(caller, book, selection, paging))
    behind_s = await ledger.catch_up(paging.after)
    # A saved file outlives its headers.
    name = await ledger.file_stem(caller, book, period, selection) + ("-incomplete" if behind_s else "")
    warning, figures = _behind_header(behind_s), None
    if totals:
        if partija or paging.after:
            raise Malformed("`totals` goes with a whole period, not with `partija` or `after`.")
        selection, figures = await ledger.totals(caller, book, selection)
    pages = ledger.export_entries(caller, book, selection, paging)
    if format == "csv":
        return await Streamed.start(
            as_csv(pages, locale, period.zone, figures),
            "text/csv; charset=utf-8",
            attachment(f"{name}.csv") | warning,
        )
    return await Streamed.start(
        as_journal(pages, period, figures),
        "text/plain; charset=utf-8",
        attachment(f"{name}.journal") | warning,
    )


@get("/v1/ledger/balances", guards=[Allow(policy.money.read_account)])
async def list_balances(
    ledger: Injected[Ledger],
    caller: Injected[Caller],
    paging: Injected[Paging],
    book: Injected[Club | None],
    player: AccountInQuery = None,
    before: Moment = None,
    time_zone: TimeZone = None,
) -> LedgerPage[AccountBalance]:
    """One for each account and currency that has a posting: now, or `before` a moment."""
    cut = (await ledger.selection(book, read_period(None, before, time_zone, book), player)).before
    return await ledger.list_balances(caller, book, paging, player=player, before=cut)


@get("/v1/ledger/totals", guards=[Allow(policy.money.read_account)])
async def list_period_totals(
    ledger: Injected[Ledger],
    caller: Injected[Caller],
    paging: Injected[Paging],
    book: Injected[Club | None],
    player: AccountInQuery = None,
    since: Moment = None,
    before: Moment = None,
    time_zone: TimeZone = None,
) -> LedgerPage[PeriodBalance]:
    """Each account's opening, change and closing in a period. The period's entries add up to the change."""
    selection = await ledger.selection(book, read_period(since, before, time_zone, book), player)
    return await ledger.list_period_balances(caller, book, paging, selection)


@get(
    "/v1/ledger/transfers/{payer:str}/{payee:str}/{currency:str}",
    guards=[Allow(policy.money.read_account)],
    refusals={422: ("too_heavy",)},
)
async def explain_transfer(
    transfers: Injected[Transfers],
    caller: Injected[Caller],
    book: Injected[Club | None],
    payer: FromPath[str],
    payee: FromPath[str],
    currency: FromPath[str],
) -> DebtParts:
    """The partijas, sheets and payments that make up what one account should pay another."""
    return await transfers.explain(caller, book, payer, payee, currency)


@get("/v1/ledger/transfers", guards=[Allow(policy.money.read_account)], refusals={422: ("too_heavy",)})
async def list_transfers(
    transfers: Injected[Transfers],
    caller: Injected[Caller],
    paging: Injected[Paging],
    book: Injected[Club | None],
) -> LedgerPage[SuggestedTransfer]:
    """The payments that would clear every debt. A player gets those that they would make or receive.

    Unless a club has chosen otherwise, nobody pays a person more than they owe that person.
    """
    return await transfers.list_transfers(caller, book, paging)


@get("/v1/ledger/checkpoint", guards=[Allow(policy.server.signed_in)])
async def get_checkpoint(ledger: Injected[Ledger], book: Injected[Club | None]) -> Response[Receipt]:
    """A signed receipt for the ledger's newest entry. Keep it for `kingas audit --since`.

    The header `Kingas-Behind-S` says if the ledger is behind.
    """
    behind_s = await ledger.catch_up()
    return Response(await ledger.checkpoint(book), headers=_behind_header(behind_s))


@get("/v1/currencies", guards=[Allow(policy.server.anyone)])
async def list_currencies(after: Cursor = None, limit: Limit = 1000) -> Page[Currency]:
    """The currencies that a stake or a payment may be in."""
    return page_of_currencies(Paging(after, limit))


@get("/v1/ledger/sources", guards=[Allow(policy.money.audit_books)])
async def list_ledger_sources(
    sources: Injected[Sources],
    caller: Injected[Caller],
    paging: Injected[Paging],
    club: Injected[Club | None],
    id: FromQuery[str | None] = None,
    changed_after: Annotated[
        int | None,
        QueryParameter(
            ge=0, le=2**53, description="The `position` of an earlier list: only what has changed since."
        ),
    ] = None,
) -> LedgerSourcePage:
    """Every staked partija and every payment, or the one with this `id`, straight from the event store."""
    return await sources.list_sources(caller, club, paging, id, changed_after)


@get("/v1/ledger/records", guards=[Allow(policy.money.audit_books)])
async def get_settled_records(
    sources: Injected[Sources],
    caller: Injected[Caller],
    club: Injected[Club | None],
    ids: Annotated[
        str,
        QueryParameter(
            max_length=33 * MOST_RECORDS, description=f"Up to {MOST_RECORDS}, with commas between."
        ),
    ] = "",
) -> SettledRecords:
    """The records of several of the book's partijas, far more cheaply than one by one.

    It leaves out a partija that is not settled, or has the text of a dispute. Ask for that one's own record.
    """
    return await sources.settled_records(caller, club, ids.split(","))


@get("/v1/ledger/actors", guards=[Allow(policy.money.audit_books)])
async def list_actors(
    actors: Injected[Actors],
    caller: Injected[Caller],
    paging: Injected[Paging],
    club: Injected[Club | None],
    ids: Annotated[str | None, QueryParameter(max_length=2000, description="With commas between.")] = None,
) -> Page[Actor]:
    """Whose these `ids` are: players' or staff keys'. Without them, the book's own keys, revoked ones too.

    With `club` it knows the club's members and keys, and the server's admins and arbiters.
    """
    return await actors.list_actors(caller, club, paging, None if ids is None else ids.split(","))


@get("/v1/ledger/link-codes", guards=[Allow(policy.money.audit_books)])
async def list_issued_link_codes(
    actors: Injected[Actors],
    caller: Injected[Caller],
    paging: Injected[Paging],
    club: Injected[Club | None],
) -> Page[IssuedLinkCode]:
    """Who was given a way into whose account by an admin. With `club`: into a member's, also by an owner."""
    return await actors.list_link_codes(caller, club, paging)


@get("/v1/clubs/{id:str}/events", guards=[Allow(policy.money.audit_books)])
async def list_club_events(
    audits: Injected[Audits], caller: Injected[Caller], id: FromPath[str], paging: Injected[Paging]
) -> ClubEventPage:
    """The club's own stream, from which an audit learns who held which role, and when."""
    return await audits.club_events(caller, id, paging)


@get("/v1/partijas/{id:str}/audit", guards=[Allow(policy.server.signed_in)])
async def audit_one_partija(
    audits: Injected[Audits],
    caller: Injected[Caller],
    id: FromPath[str],
) -> PartijaAudit:
    """The record verified from the stored events, and held against the ledger."""
    return await audits.audit_partija(caller, id)


@get("/v1/sheets/{id:str}/audit", guards=[Allow(policy.sheets.read_sheet)])
async def audit_sheet(audits: Injected[Audits], caller: Injected[Caller], id: FromPath[str]) -> PartijaAudit:
    """Check the sheet's events, and hold them against the club's ledger."""
    return await audits.audit_sheet(caller, id)


HANDLERS = [
    list_ledger_entries,
    list_balances,
    list_period_totals,
    list_transfers,
    explain_transfer,
    get_checkpoint,
    list_currencies,
    list_ledger_sources,
    get_settled_records,
    list_actors,
    list_issued_link_codes,
    list_club_events,
    audit_one_partija,
]
