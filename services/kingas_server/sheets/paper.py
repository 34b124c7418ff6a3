"""Entering, reading, confirming, refusing and amending sheets."""

import secrets
from collections.abc import Container, Iterable
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from msgspec import UNSET

from kingas_client.wire.common import Page
from kingas_client.wire.sheets import NewConfirmation, NewRefusal, NewSheet, PossibleScores, SheetView
from kingas_domain.club.decide import check_stake
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.events import Signed
from kingas_domain.sheet.commands import Amend, Confirm, Refuse, SheetCommand
from kingas_domain.sheet.decide import enter_sheet
from kingas_domain.sheet.events import Rows, SheetEntered
from kingas_domain.sheet.state import Sheet, SheetStatus
from kingas_domain.terms import DAY_S, Rules, Stake
from kingas_domain.timestamps import FIRST_DAY, Timestamp, from_ms
from kingas_projections.progress import caught_up
from kingas_projections.sheets import sheets_of
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import unclaimed_among
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.signatures import Signatures, kept
from kingas_server.core.callers import Caller
from kingas_server.core.dates import require_recent
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging, in_parts
from kingas_server.sheets.access import Sheets
from kingas_server.sheets.lapses import closings
from kingas_server.sheets.views import possible_scores, sheet_views
from kingas_store.database import Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.now import now

# A guest for whom the treasurer has confirmed may not see the sheet until the club's next evening.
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
        self._signatures = Signatures(sheets, clubs, identities)

    async def enter(
        self, caller: Caller, club_id: str, new: NewSheet, key: IdempotencyKey | None
    ) -> SheetView:
        club = await self._clubs.visible(caller, club_id)
        defaults = club.settings.default_terms
        per_point = defaults.per_point if new.per_point is UNSET else new.per_point
        stake = Stake(per_point, club.currency) if per_point else None

        def check(club: Club) -> None:
            policy.sheets.enter_sheet(caller, club, stake)
            _require_members(club, new.players, active=True)
            check_stake(club, per_point)

        check(club)
        entered = SheetEntered(
            club=club.id,
            entered_by=caller.id,
            players=new.players,
            played_on=new.played_on.isoformat(),
            played_at=_played_at(new.played_on, ZoneInfo(club.time_zone)),
            rules=Rules(new.rules.last_trick_penalty, new.rules.false_pass) if new.rules else defaults.rules,
            stake=stake,
            dispute_window_s=max(SHORTEST_WINDOW_S, defaults.dispute_window_s),
            rows=new.rows,
            via=caller.via,
        )
        require_recent("played_on", new.played_on, new.insist)
        # A signature names the sheet, so an author who must sign confirms it once it has an id.
        confirms = caller.id in new.players and not (stake and policy.players.must_sign(caller, club))
        own = [Confirm(caller.id, caller.id, via=caller.via)] if confirms else []
        # The letters keep a spreadsheet from reading an id as a number.
        sheet = "sh" + secrets.token_hex(12)
        still_so = self._clubs.provided(club.id, check)
        made = await self._sheets.start(sheet, enter_sheet(entered), then=own, key=key, also=still_so)
        return await self._view(made.state)

    async def confirm(
        self, caller: Caller, sheet: str, new: NewConfirmation, key: IdempotencyKey | None
    ) -> tuple[SheetView, bool]:
        """The sheet, and whether the player had confirmed it already."""
        current, club = await self._sheets.readable(caller, sheet)
        before, player = current.state, new.player or caller.id

        is_guest = player != caller.id and bool(await unclaimed_among(self._database, [player]))
        names = await self._identities.names(before.players)

        def check(club: Club) -> None:
            policy.sheets.confirm_sheet(caller, before, club, player, is_guest=is_guest)
            if before.status == "pending" and player in before.awaited:
                # No new debt is booked to somebody who has left or was erased. But a removal undoes no sheet.
                removed = {it for it in before.players if club.members[it].removed and names[it] is not None}
                _require_members(club, before.players, active=False, but=removed)

        check(club)
        command = Confirm(player, caller.id, new.version, caller.via, kept(new.signed, before))
        after = await self._sheets.execute(
            sheet,
            lambda state, _: [command, *closings(state)],
            key=key,
            also=self._clubs.provided(club.id, check),
            vet=self._signatures.of(caller),
        )
        return await self._view(after.state), player not in before.awaited

    async def refuse(
        self, caller: Caller, sheet: str, new: NewRefusal, key: IdempotencyKey | None
    ) -> SheetView:
        current, _ = await self._sheets.readable(caller, sheet)
        policy.sheets.answer_sheet(caller, current.state)
        command = Refuse(caller.id, new.reason, new.version, caller.via)
        after = await self._sheets.execute(sheet, lambda *_: [command], key=key, author=caller.id)
        return await self._view(after.state)

    async def amend(
        self,
        caller: Caller,
        sheet: str,
        rows: Rows | None,
        reason: str,
        signed: Signed | None,
        key: IdempotencyKey | None,
    ) -> SheetView:
        """Correct a sheet, or with no rows void it."""
        current, club = await self._sheets.readable(caller, sheet)
        state, binding = current.state, False

        def plan(latest: Sheet, at: Timestamp) -> list[SheetCommand]:
            nonlocal state, binding
            state, binding = latest, policy.sheets.amend_sheet(caller, latest, club, is_void=rows is None)
            return [Amend(caller.id, rows, reason, binding, caller.via, kept(signed, latest))]

        def check(club: Club) -> None:
            policy.sheets.amend_sheet(caller, state, club, is_void=rows is None)
            if binding:
                policy.disputes.rule_on_dispute(caller, state, club)

        still_so = self._clubs.provided(club.id, check)
        after = await self._sheets.execute(
            sheet, plan, key=key, author=caller.id, also=still_so, vet=self._signatures.of(caller)
        )
        return await self._view(after.state)

    async def get(self, caller: Caller, sheet: str) -> SheetView:
        current, _ = await self._sheets.readable(caller, sheet)
        return await self._view(current.state)

    async def possible_scores(self, caller: Caller, club: str) -> PossibleScores:
        policy.clubs.see_own_affairs(caller, await self._clubs.load(club))
        return possible_scores()

    async def _view(self, sheet: Sheet) -> SheetView:
        return (await self._views([sheet]))[0]

    async def _views(self, sheets: list[Sheet]) -> list[SheetView]:
        guests = await unclaimed_among(
            self._database, [player for sheet in sheets for player in sheet.awaited]
        )
        club = await self._clubs.load(sheets[0].terms.club if sheets else None)
        return await sheet_views(self._log, self._identities, club, sheets, guests) if club else []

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
        player = policy.sheets.list_sheets(caller, (await self._clubs.current(club)).state, player)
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
        return Page(await self._views([listed.sheet for listed in page]), cursor)


def _played_at(day: date, zone: ZoneInfo) -> Timestamp:
    """Now, or the last second of that day if it is over."""
    at = now()
    today = datetime.fromisoformat(at).astimezone(zone).date()
    if not FIRST_DAY <= day <= today:
        raise Malformed(
            f"`played_on` must be a day from {FIRST_DAY} to the club's today, {today}, not {day}."
        )
    return min(at, from_ms(1000 * int(datetime.combine(day, time(23, 59, 59), zone).timestamp())))


def _require_members(club: Club, players: Iterable[str], *, active: bool, but: Container[str] = ()) -> None:
    for number, player in enumerate(players, start=1):
        if player in but:
            continue
        if not (member := club.member(player)):
            raise AgainstTheRules(
                "not_a_member", f"Player {number} of the sheet is not a member of the club."
            )
        if active and member.suspended:
            raise AgainstTheRules("not_a_member", f"Player {number} of the sheet is suspended from the club.")
