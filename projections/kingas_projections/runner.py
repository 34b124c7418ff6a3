"""Keeping projections up with the feed, which they read from Postgres and nowhere else."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress

from kingas_domain.feed import Append, Excerpt
from kingas_projections.claims import IS_CLAIMED
from kingas_projections.ports import Database, Feed
from kingas_projections.projection import SPAN, Projection, Stuck, apply_all
from kingas_projections.registry import unread_types
from kingas_projections.tasks import stop_tasks

log = logging.getLogger("kingas.projections")

# Waiting between rounds turns thousands of appends a second into a few transactions.
PAUSE_S = 0.1
BUSY_PAUSE_S = 0.2
BUSY = 100
# The next round goes ahead without a projection whose step takes longer than this.
SLOW_STEP_S = 0.5
RETRY_FAILED_S = 0.25
RETRY_STOPPED_S = 2.0
UNATTENDED_S = 2.0
QUIET_S = 30

_CHECKPOINTS = f"""
    SELECT (SELECT feed_epoch()), (SELECT feed_head()), projection, position, stopped IS NOT NULL, {IS_CLAIMED}
    FROM checkpoints WHERE projection = ANY(%s)
"""
_MOVE = """
    UPDATE checkpoints SET position = %s, stopped = NULL
    WHERE projection = %s AND position = %s AND feed_epoch() = %s RETURNING 1
"""
# A row that is locked, as by a rebuild, must not hold up the others.
_MOVE_MANY = """
    UPDATE checkpoints SET position = %s, stopped = NULL WHERE projection = ANY(ARRAY(
        SELECT projection FROM checkpoints
        WHERE projection = ANY(%s) AND position = %s AND (SELECT feed_epoch()) = %s FOR UPDATE SKIP LOCKED))
    RETURNING projection
"""
_STOP = """
    UPDATE checkpoints SET stopped = %(why)s, position = %(before)s
    WHERE projection = %(name)s AND position = %(position)s AND feed_epoch() = %(epoch)s
        AND stopped IS DISTINCT FROM %(why)s RETURNING 1
"""


class Runner:
    """Works in rounds. Projections at the same position share one read of the feed.

    `is_ours` is given a projection's name, and whether some process has claimed it. Its answer only saves
    work: the checkpoint is what makes two runners safe. A round begins after `wake`, or else after `poll_s`.
    """

    def __init__(
        self,
        database: Database,
        feed: Feed,
        projections: Collection[Projection],
        is_ours: Callable[[str, bool], bool],
        poll_s: float,
    ) -> None:
        self._database = database
        self._feed = feed
        self._projections = {projection.name: projection for projection in projections}
        self._unread = unread_types(projections)
        self._is_ours = is_ours
        self._poll_s = poll_s
        self._woken = asyncio.Event()
        self._steps: dict[str, asyncio.Task[None]] = {}
        self._retry_at: dict[str, float] = defaultdict(float)
        self._quiet_until: dict[str, float] = defaultdict(float)
        # Where each projection that another process has claimed was first seen to be behind, and when.
        self._behind: dict[str, tuple[int, float]] = {}
        # Where we have left each projection that we stand in for.
        self._standing_in: dict[str, int] = {}

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        last_head = None
        try:
            while True:
                self._woken.clear()
                head, more = await self._round()
                if more:
                    continue
                if last_head is not None and head > last_head:
                    await asyncio.sleep(BUSY_PAUSE_S if head - last_head > BUSY else PAUSE_S)
                last_head = head
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._poll_s):
                        await self._woken.wait()
        finally:
            await stop_tasks(self._steps.values())

    async def _round(self) -> tuple[int, bool]:
        """Gives the feed's head, and whether there is more to do before it."""
        now = time.monotonic()
        self._steps = {name: step for name, step in self._steps.items() if not step.done()}
        free = [name for name in self._projections if name not in self._steps and self._retry_at[name] <= now]
        epoch, head, due = "", 0, defaultdict(list)
        for epoch, head, name, position, stopped, claimed in await self._database.read(_CHECKPOINTS, [free]):  # noqa: B007
            if position < head and (
                self._is_ours(name, claimed)
                or (claimed and not stopped and self._is_unattended(name, position))
            ):
                due[position, min(head, position + (1 if stopped else SPAN))].append(name)
        more, steps = False, {}
        for (after, upto), names in due.items():
            excerpt = await self._feed.excerpt(epoch, after, upto, self._unread)
            more |= excerpt.upto < head
            for name in set(names) - await self._pass_over(epoch, excerpt, names):
                step = self._step(self._projections[name], epoch, excerpt)
                steps[name] = self._steps[name] = asyncio.create_task(step)
        if steps:
            _, slow = await asyncio.wait(steps.values(), timeout=SLOW_STEP_S)
            for task in slow:
                task.add_done_callback(lambda _: self.wake())
        return head, more

    def _is_unattended(self, name: str, position: int) -> bool:
        """Whether the process that has claimed it makes no progress with it.

        This runner then stands in, until another one moves the checkpoint first.
        """
        if self._standing_in.get(name) == position:
            return True
        self._standing_in.pop(name, None)
        if name not in self._behind or self._behind[name][0] != position:
            self._behind[name] = (position, time.monotonic())
        if time.monotonic() - self._behind[name][1] > UNATTENDED_S:
            self._standing_in[name] = position
        return name in self._standing_in

    def _moved(self, name: str, position: int) -> None:
        if name in self._standing_in:
            self._standing_in[name] = position

    async def _pass_over(self, epoch: str, excerpt: Excerpt, names: list[str]) -> set[str]:
        """Move the checkpoints of those that have nothing to apply, in one statement. Gives those moved."""
        idle = [name for name in names if self._projections[name].passes_over(excerpt.appends)]
        if not idle:
            return set()
        async with self._database.connection() as connection:
            moved = await connection.fetch(_MOVE_MANY, [excerpt.upto, idle, excerpt.after, epoch])
        for (name,) in moved:
            self._moved(name, excerpt.upto)
        return {name for (name,) in moved}

    async def _step(self, projection: Projection, epoch: str, excerpt: Excerpt) -> None:
        name = projection.name
        try:
            await self._apply(projection, epoch, excerpt)
        except Exception as error:
            self._retry_at[name] = time.monotonic() + RETRY_FAILED_S
            if time.monotonic() > self._quiet_until[name]:
                level = logging.WARNING if self._database.is_outage(error) else logging.ERROR
                log.log(level, "The %s projection failed, and starts again", name, exc_info=error)
                self._quiet_until[name] = time.monotonic() + QUIET_S

    async def _apply(self, projection: Projection, epoch: str, excerpt: Excerpt) -> None:
        name, position = projection.name, excerpt.after

        async def commit(appends: list[Append]) -> bool:
            """False if another runner or a rebuild has moved the checkpoint, or the history has changed."""
            nonlocal position
            upto = excerpt.upto if appends[-1:] == excerpt.appends[-1:] else appends[-1].position
            placed = projection.select(appends)
            async with self._database.transaction() as connection:
                if not await connection.fetch(_MOVE, [upto, name, position, epoch]):
                    return False
                if placed:
                    await projection.apply(connection, placed)
            position = upto
            self._moved(name, upto)
            return True

        try:
            await apply_all(self._database, excerpt.appends, commit)
        except Stuck as stuck:
            self._retry_at[name] = time.monotonic() + RETRY_STOPPED_S
            mark = {"name": name, "epoch": epoch, "position": position, "before": stuck.position - 1}
            if await self._database.read(_STOP, mark | {"why": str(stuck)}):
                log.error("The %s projection has stopped: it %s", name, stuck, exc_info=stuck.__cause__)
