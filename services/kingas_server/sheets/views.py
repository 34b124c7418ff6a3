"""Sheets as they are shown: with the names and the reasons, which can be erased."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache

from kingas_client.wire.sheets import PossibleScores, SheetChange, SheetConfirmation, SheetRefusal, SheetView
from kingas_domain.club.arbiters import impartial_arbiters, is_entitled
from kingas_domain.club.state import Club
from kingas_domain.events import Secret
from kingas_domain.games import GAMES
from kingas_domain.partija.view import Names, seat_views
from kingas_domain.settlement.results import settle, settlement_table, totals_of
from kingas_domain.sheet.events import Rows
from kingas_domain.sheet.possible import possible_rows
from kingas_domain.sheet.state import Change, Confirmation, Refused, Sheet
from kingas_server.accounts.identities import Identities
from kingas_store.log import Log
from kingas_store.shares import in_slices

_Secrets = Mapping[tuple[str, int], Secret]


async def sheet_views(
    log: Log, identities: Identities, club: Club, sheets: Sequence[Sheet], guests: Container[str]
) -> list[SheetView]:
    names = await identities.names({person for sheet in sheets for person in _people(sheet)})
    secrets = await log.secrets([(sheet.id, it.seq) for sheet in sheets for it in _explained(sheet)])
    hashes = await log.last_hashes([sheet.id for sheet in sheets])
    return await in_slices(_view(sheet, club, names, secrets, guests, hashes[sheet.id]) for sheet in sheets)


def _changes(sheet: Sheet) -> tuple[Change, ...]:
    return (*sheet.changes, sheet.proposal) if sheet.proposal else sheet.changes


def _explained(sheet: Sheet) -> list[Change | Refused]:
    return [*_changes(sheet), *sheet.refusals]


def _people(sheet: Sheet) -> list[str]:
    confirmations = [*sheet.confirmations, *(it for change in _changes(sheet) for it in change.confirmations)]
    return [
        *sheet.players,
        sheet.terms.entered_by,
        *(it.by for it in confirmations),
        *(it.by for it in _changes(sheet)),
    ]


def _view(
    sheet: Sheet, club: Club, names: Names, secrets: _Secrets, guests: Container[str], hash: str
) -> SheetView:
    terms = sheet.terms
    return SheetView(
        id=sheet.id,
        club=terms.club,
        status=sheet.status,
        version=sheet.version,
        players=terms.players,
        seats=seat_views(sheet.seats, names, None),
        played_on=terms.played_on,
        rules=terms.rules,
        stake=terms.stake,
        entered_by=terms.entered_by,
        entered_at=sheet.entered_at,
        scores=None if sheet.has_only_totals else list(sheet.rows),
        totals=sheet.totals,
        amounts=_amounts(sheet, None if sheet.status == "void" else sheet.rows),
        confirmations=_confirmations(sheet.confirmations),
        awaited=sheet.awaited,
        proposal=_change(sheet, sheet.proposal, secrets) if sheet.proposal else None,
        changes=[_change(sheet, change, secrets) for change in sheet.changes],
        settlement=settlement_table(sheet.settled, sheet.open_disputes) if sheet.settled else None,
        open_disputes=sheet.open_disputes,
        names={person: names[person] for person in _people(sheet)},
        refusals=[
            SheetRefusal(it.player, it.at, secrets.get((sheet.id, it.seq), Secret()).reason)
            for it in sheet.refusals
        ],
        lapses_at=sheet.lapses_at,
        lapsed=sheet.lapsed,
        arbiters=[it for it in impartial_arbiters(club, sheet) if is_entitled(club, it, sheet)],
        guests=[player for player in sheet.awaited if player in guests],
        hash=hash,
    )


def _change(sheet: Sheet, change: Change, secrets: _Secrets) -> SheetChange:
    return SheetChange(
        by=change.by,
        at=change.at,
        reason=secrets.get((sheet.id, change.seq), Secret()).reason,
        dispute=change.dispute,
        before=list(change.before),
        after=list(change.after) if change.after else None,
        amounts=_amounts(sheet, change.after),
        confirmations=_confirmations(change.confirmations),
    )


def _confirmations(given: Iterable[Confirmation]) -> list[SheetConfirmation]:
    return [SheetConfirmation(it.player, it.by, it.at) for it in given]


def _amounts(sheet: Sheet, rows: Rows | None) -> tuple[int, ...]:
    return settle(1, totals_of(rows or ()), sheet.terms.stake, until="").amounts


@cache
def possible_scores() -> PossibleScores:
    plain, with_last_trick = (
        [sorted({tuple(sorted(row)) for row in possible_rows(deal, rule)}) for deal in GAMES]
        for rule in (False, True)
    )
    return PossibleScores(plain, with_last_trick)
