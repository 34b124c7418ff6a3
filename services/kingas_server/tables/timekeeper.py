"""What the server does unasked: it moves for clocks, bots and away seats, and closes stale tables.

Every node does this. If two act on one partija, only one append finds the version that it expects.
"""

import asyncio
import logging
import sys
import time
from contextvars import Context
from itertools import islice

from kingas_domain.bot import choose_move
from kingas_domain.partija.clock import clock_move, deadline, stand_in
from kingas_domain.partija.commands import Abandon, Cancel, Command, End, MakeMove, RestartClock, Resume
from kingas_domain.partija.due import due_at, is_servers_turn
from kingas_domain.partija.leaving import idle_end
from kingas_domain.partija.seating import expiry
from kingas_domain.partija.state import Partija
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import Timestamp, later, to_ms
from kingas_server.core.rate_limits import RateLimits
from kingas_server.tables.partijas import Partijas
from kingas_store.database import OUTAGES, lane
from kingas_store.errors import NotFound, Unavailable
from kingas_store.now import now

log = logging.getLogger("kingas.clock")

POLL_S = 0.2
# A node that has not heard from Postgres for this long was frozen or cut off, and so were its players.
SILENCE_S = 2.0
OVERDUE_MS = 5000
MOST_AT_ONCE = 200
RETRY_BROKEN_S = 60
# After an outage, this many tables are looked at in each poll.
REVIEWS_AT_ONCE = 25
# A move's time and a reserve are each at most a day.
LONGEST_TURN_MS = 2 * 1000 * DAY_S
# A bot's move that nobody waits for counts as so many requests, of a rate limit that is at least so high.
UNATTENDED_MOVE_COSTS = 1
LEAST_RATE = 20


def _is_attended(state: Partija) -> bool:
    """Whether some person is neither away nor letting the clock play for them."""
    return len({*state.away, *state.timed_out}) < len(state.players)


class Timekeeper:
    def __init__(self, partijas: Partijas, limits: RateLimits) -> None:
        self._limits = limits
        self._partijas = partijas
        self._serving_since = now()
        self._heard_at: float | None = None
        self._tending: dict[str, asyncio.Task[None]] = {}
        self._broken_until: dict[str, float] = {}
        self._unattended = asyncio.Lock()
        # The tables whose turn an outage may have cut into, and when to look at each.
        self._to_review: dict[str, Timestamp] = {}

    async def run(self) -> None:
        try:
            while True:
                await self._poll()
                await asyncio.sleep(POLL_S)
        finally:
            self._heard_at = None

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        return list(self._tending.values())

    def notice(self, state: Partija) -> None:
        if is_servers_turn(state):
            self._tend_soon(state.id)

    def owes_time(self, state: Partija, at: Timestamp) -> bool:
        """Whether an outage may be why this turn has run over."""
        if (clock := state.terms.clock) is None or (due := deadline(state)) is None:
            return False
        if to_ms(at) - to_ms(state.turn_began) < 1000 * clock.move_s:
            return False
        return self._was_interrupted(state) or at > later(due, OVERDUE_MS)

    def _was_interrupted(self, state: Partija) -> bool:
        return self._was_away() or state.turn_began < self._serving_since

    def _was_away(self) -> bool:
        return self._heard_at is None or time.monotonic() - self._heard_at > SILENCE_S

    async def _poll(self) -> None:
        self._broken_until = {
            key: until for key, until in self._broken_until.items() if until > time.monotonic()
        }
        # Tables that wait for their turn or for a lock stay overdue, and must not crowd out the others.
        due = await self._partijas.due(now(), but=[*self._broken_until, *self._tending], limit=MOST_AT_ONCE)
        if self._was_away():
            running = await self._partijas.due(later(now(), LONGEST_TURN_MS), but=(), limit=sys.maxsize)
            self._serving_since = now()
            self._to_review = dict.fromkeys(running, self._serving_since)
        self._heard_at = time.monotonic()
        for partija in due:
            self._tend_soon(partija)
        await self._review()

    async def _review(self) -> None:
        """After a restart every running table is looked at, and for most one shared read is all it takes."""
        at = now()
        ready = list(islice((it for it, when in self._to_review.items() if when <= at), REVIEWS_AT_ONCE))
        tables = await self._partijas.current_of_many(ready)
        for partija in ready:
            del self._to_review[partija]
            if (table := tables.get(partija)) and not self._plan(table.state, now()):
                self._review_when_reserve_begins(table.state)
            else:
                self._tend_soon(partija)

    def _review_when_reserve_begins(self, state: Partija) -> None:
        """An interrupted turn gets its time afresh just as it would begin to draw on the reserve."""
        if (clock := state.terms.clock) and deadline(state) and state.turn_began < self._serving_since:
            self._to_review[state.id] = later(state.turn_began, 1000 * clock.move_s + 1)

    def _tend_soon(self, partija: str) -> None:
        if partija not in self._tending:
            self._tending[partija] = asyncio.create_task(self._tend(partija), context=Context())

    async def _tend(self, partija: str) -> None:
        lane.set("clocks")
        try:
            began = now()
            table = self._partijas.cached(partija) or await self._partijas.current(partija)
            while True:
                await self._yield_to_people(table.state)
                if not is_servers_turn(
                    (table := await self._partijas.execute_safeguarded(partija, self._plan)).state
                ):
                    break
            self._review_when_reserve_begins(table.state)
            if table.at < began:
                # Nothing was to be done, so the stored time was an early guess.
                await self._partijas.reschedule(partija, table.head, due_at(table.state, exact=True))
        except (NotFound, Unavailable, *OUTAGES):
            pass  # It is still due, so a later poll finds it again.
        except Exception:
            log.exception("Partija %s cannot be moved on", partija)
            self._broken_until[partija] = time.monotonic() + RETRY_BROKEN_S
        finally:
            del self._tending[partija]

    async def _yield_to_people(self, state: Partija) -> None:
        """The tables at which nobody waits for the bots take turns, and together move as fast as one caller may."""
        if (rate := self._limits.per_second) and is_servers_turn(state) and not _is_attended(state):
            async with self._unattended:
                await asyncio.sleep(UNATTENDED_MOVE_COSTS / max(rate, LEAST_RATE))

    def _plan(self, state: Partija, at: Timestamp) -> list[Command]:
        if state.status == "open":
            return [Cancel(None)] if at >= expiry(state) else []
        if (deal := state.in_play) is None:
            return []
        if state.resumes_at:
            if at < state.resumes_at:
                return []
            # Nobody could come back during an outage, so one starts the notice afresh.
            return [RestartClock(state.turn) if self._was_interrupted(state) else Resume()]
        if at >= idle_end(state):
            return [End(None)]
        if state.paused:
            return []
        if state.is_bot(deal.to_move):
            return [MakeMove(state.turn, deal.to_move, choose_move(state), "bot")]
        if deal.to_move in state.away:
            if state.must_move_itself(deal.to_move):
                return [Abandon("first_move")]
            by = stand_in(state)
            move = MakeMove(
                state.turn, deal.to_move, choose_move(state) if by == "bot" else clock_move(deal), by
            )
            return [RestartClock(state.turn), move] if self.owes_time(state, at) else [move]
        if self.owes_time(state, at):
            return [RestartClock(state.turn)]
        due = deadline(state)
        if due is None or at < due:
            return []
        if state.must_move_itself(deal.to_move):
            return [Abandon("first_move")]
        return [MakeMove(state.turn, deal.to_move, clock_move(deal), "clock")]
