"""Entering, reading, confirming and amending sheets."""

import secrets
from collections.abc import Iterable
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from msgspec import UNSET

from kingas_client.wire.common import Page
from kingas_client.wire.sheets import NewConfirmation, NewSheet, PossibleScores, SheetView
from kingas_domain.club.decide import check_stake
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.sheet.decide import Amend, Confirm, SheetCommand, enter_sheet
from kingas_domain.sheet.events import Rows, SheetEntered
from kingas_domain.sheet.state import Sheet, SheetStatus
from kingas_domain.terms import DAY_S, Rules, Stake
from kingas_domain.timestamps import FIRST_DAY, Timestamp, from_ms
from kingas_projections.progress import caught_up
from kingas_projections.sheets import sheets_of
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging, in_parts
from kingas_server.sheets.access import Sheets
from kingas_server.sheets.views import possible_scores, sheet_views
from kingas_store.database import Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.now import now

# A player for whom the treasurer has confirmed may not look at the sheet until the club's next evening.
SHORTEST_WINDOW_S = 7 * DAY_S
CATCH_UP_S = 1.5


class Paper:
    def __init__(
        self, database: Database, sheets: Sheets, clubs: Clubs, log: Log, identities: Identities
    ) -> None:
        self._database = database
        self._sheets = sheets
        self._clubs = clubs
        self._log = log
        self._identities = identities

    async def enter(
        self, caller: Caller, club_id: str, new: NewSheet, key: IdempotencyKey | None
    ) -> SheetView:
        club = await self._clubs.visible(caller, club_id)
        policy.sheets.enter_sheet(caller, club)
        _require_members(club, new.players, active=True)
        defaults = club.settings.default_terms
        per_point = defaults.per_point if new.per_point is UNSET else new.per_point
        check_stake(club, per_point)
        entered = SheetEntered(
            club=club.id,
            entered_by=caller.id,
            players=new.players,
            played_on=new.played_on.isoformat(),
            played_at=_played_at(new.played_on, ZoneInfo(club.time_zone)),
            rules=Rules(new.rules.last_trick_penalty, new.rules.false_pass) if new.rules else defaults.rules,
            stake=Stake(per_point, club.currency) if per_point else None,
            dispute_window_s=max(SHORTEST_WINDOW_S, defaults.dispute_window_s),
            rows=new.rows,
        )
        own = [Confirm(caller.id, caller.id)] if caller.id in new.players else []
        # The letters keep a spreadsheet from reading an id as a number.
        sheet = "sh" + secrets.token_hex(12)
        return await self._view(
            (await self._sheets.start(sheet, enter_sheet(entered), then=own, key=key)).state
        )

    async def confirm(
        self, caller: Caller, sheet: str, new: NewConfirmation, key: IdempotencyKey | None
    ) -> tuple[SheetView, bool]:
        """The sheet, and whether the player had confirmed it already."""
        before, club = await self._sheets.readable(caller, sheet)
        player = new.player or caller.id
        policy.sheets.confirm_sheet(caller, before.state, club, player)
        if player in before.state.awaited:
            # No debt is booked to somebody who has left, and may have been erased.
            _require_members(club, before.state.players, active=False)
        after = await self._sheets.execute(
            sheet, lambda *_: [Confirm(player, caller.id, new.version)], key=key
        )
        return await self._view(after.state), player not in before.state.awaited

    async def amend(
        self,
        caller: Caller,
        sheet: str,
        rows: Rows | None,
        reason: str,
        key: IdempotencyKey | None,
    ) -> SheetView:
        """Correct a sheet, or with no rows void it."""
        _, club = await self._sheets.readable(caller, sheet)

        def plan(state: Sheet, at: Timestamp) -> list[SheetCommand]:
            binding = policy.sheets.amend_sheet(caller, state, club, is_void=rows is None)
            return [Amend(caller.id, rows, reason, binding)]

        return await self._view((await self._sheets.execute(sheet, plan, key=key, author=caller.id)).state)

    async def get(self, caller: Caller, sheet: str) -> SheetView:
        current, _ = await self._sheets.readable(caller, sheet)
        return await self._view(current.state)

    async def possible_scores(self, caller: Caller, club: str) -> PossibleScores:
        await self._clubs.visible(caller, club)
        return possible_scores()

    async def _view(self, sheet: Sheet) -> SheetView:
        return (await sheet_views(self._log, self._identities, [sheet]))[0]

    @in_parts
    async def page(
        self,
        caller: Caller,
        club: str,
        paging: Paging,
        *,
        player: str | None,
        status: SheetStatus | None,
        waiting: bool | None,
    ) -> Page[SheetView]:
        await self._clubs.visible(caller, club)
        before = paging.number(default=2**62)
        if paging.after is None:
            await caught_up(self._database, "sheets", within_s=CATCH_UP_S)
        found = await sheets_of(
            self._database,
            club,
            player=player,
            status=status,
            waiting=waiting,
            before=before,
            limit=paging.limit + 1,
        )
        page, cursor = paging.split(found, lambda listed: listed.position)
        return Page(await sheet_views(self._log, self._identities, [listed.sheet for listed in page]), cursor)


def _played_at(day: date, zone: ZoneInfo) -> Timestamp:
    """Now, or the last second of that day if it is over."""
    at = now()
    today = datetime.fromisoformat(at).astimezone(zone).date()
    if not FIRST_DAY <= day <= today:
        raise Malformed(
            f"`played_on` must be a day from {FIRST_DAY} to the club's today, {today}, not {day}."
        )
    return min(at, from_ms(1000 * int(datetime.combine(day, time(23, 59, 59), zone).timestamp())))


def _require_members(club: Club, players: Iterable[str], *, active: bool) -> None:
    for number, player in enumerate(players, start=1):
        if not (member := club.member(player)):
            raise AgainstTheRules(
                "not_a_member", f"Player {number} of the sheet is not a member of the club."
            )
        if active and member.suspended:
            raise AgainstTheRules("not_a_member", f"Player {number} of the sheet is suspended from the club.")
