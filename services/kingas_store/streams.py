"""The one command path: load, decide, append. Every kind of stream takes it, with its own aggregate."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Generic, NamedTuple

from kingas_domain.aggregate import Aggregate, Command, State
from kingas_domain.chain import Head, seal
from kingas_domain.errors import Refusal
from kingas_domain.events import Fact, Secret
from kingas_domain.feed import FeedEvent
from kingas_domain.timestamps import Timestamp
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound, Unavailable
from kingas_store.idempotency import IdempotencyKey, KeyTaken, earlier_append
from kingas_store.loader import Loader, Snapshot
from kingas_store.log import Log
from kingas_store.memory import sized
from kingas_store.now import now
from kingas_store.writer import Also, Draft, Writer, draft, salt

MOST_CACHED = 5000
MOST_ATTEMPTS = 50

# From a state and the time to the commands to decide together. It may refuse, and may be called again.
Plan = Callable[[State, Timestamp], Sequence[Command]]
# Looks at the events that are about to follow a snapshot, and may refuse them.
Vet = Callable[[Snapshot[State], Sequence[Fact]], Awaitable[None]]


class Opening(NamedTuple):
    """A new stream's first event, with the appends to other streams and the rows that stand or fall with it."""

    stream: str
    fact: Fact
    together_with: Sequence[Draft] = ()
    also: Also | None = None


class Streams(Generic[State, Command]):
    """The streams of one kind. Their states are cached, and a cached state may be stale."""

    def __init__(self, aggregate: Aggregate[State, Command], database: Database, writer: Writer) -> None:
        self._aggregate = aggregate
        self.evolve = aggregate.evolve
        self._database = database
        self._writer = writer
        self._cache: OrderedDict[str, Snapshot[State]] = OrderedDict()
        self._most_cached = sized(MOST_CACHED)
        self.loader = Loader(aggregate, database)
        self.on_change: Callable[[State], None] = lambda state: None

    def __len__(self) -> int:
        return len(self._cache)

    def cached(self, stream: str) -> Snapshot[State] | None:
        return self._cache.get(stream)

    async def current(self, stream: str) -> Snapshot[State]:
        """No older than any append that any node acknowledged before the call."""
        cached = self._cache.get(stream)
        try:
            snapshot = await self.loader.catch_up(stream, cached)
        except NotFound:
            self._cache.pop(stream, None)
            raise
        self._keep(stream, snapshot, cached)
        return snapshot

    async def current_of_many(self, streams: Collection[str]) -> dict[str, Snapshot[State]]:
        """`current` in two queries for all. It leaves out any that is missing, damaged, long, or stale in the cache."""
        cached = {stream: snapshot for stream in streams if (snapshot := self._cache.get(stream))}
        hashes = await Log(self._database).last_hashes(list(cached)) if cached else {}
        found = {stream: it for stream, it in cached.items() if it.head.hash == hashes[stream]}
        found |= await self.loader.plain([stream for stream in streams if stream not in cached])
        for stream, snapshot in found.items():
            self._keep(stream, snapshot, None)
        return found

    async def after(self, stream: str, events: Sequence[FeedEvent]) -> Snapshot[State]:
        """No older than these consecutive events of the feed. Postgres is asked only if the cache is elsewhere."""
        if cached := self._cache.get(stream):
            if events and cached.head.hash == events[-1].hash:
                return cached
            for index, event in enumerate(events):
                if event.prev == cached.head.hash:
                    snapshot = self.loader.advance(cached, events[index:])
                    self._keep(stream, snapshot, cached)
                    return snapshot
        return await self.current(stream)

    async def start(
        self,
        stream: str,
        fact: Fact,
        then: Sequence[Command] = (),
        *,
        key: IdempotencyKey | None = None,
        author: str | None = None,
        also: Also | None = None,
    ) -> Snapshot[State]:
        """Make a stream from its first event and any commands that go with it.

        `author` marks the secrets as free text, which is erased with its author.
        """

        async def append() -> Snapshot[State]:
            aggregate, at, facts = self._aggregate, now(), [fact]
            state = aggregate.begin(stream, fact.event, fact.secret or Secret(), at)
            for command in then:
                decision = aggregate.decide(state, command, len(facts), at)
                state, facts = decision.state, facts + decision.facts
            events = seal(stream, Head(), at, facts, salt)
            club, due = aggregate.club_of(state), aggregate.due_at(state)
            first = draft(stream, Head(), events, aggregate.kind, club, due, author, key)
            if not await self._writer.append(first, also):
                raise Unavailable(f"The {aggregate.kind} could not be stored. Send the request again.")
            snapshot = Snapshot(state, Head(events[-1].seq, events[-1].hash), at)
            self._keep(stream, snapshot, None)
            return snapshot

        return await (self._once(key, append) if key else append())

    async def start_together(
        self,
        prepare: Callable[[], Awaitable[Opening]],
        *,
        key: IdempotencyKey | None = None,
        author: str | None = None,
    ) -> Snapshot[State]:
        """Make a stream in one transaction with appends to others. If any loses a race, `prepare` runs again."""

        async def append() -> Snapshot[State]:
            aggregate = self._aggregate
            for _ in range(MOST_ATTEMPTS):
                stream, fact, others, also = await prepare()
                at = now()
                state = aggregate.begin(stream, fact.event, fact.secret or Secret(), at)
                events = seal(stream, Head(), at, [fact], salt)
                club, due = aggregate.club_of(state), aggregate.due_at(state)
                first = draft(stream, Head(), events, aggregate.kind, club, due, author, key)
                if await self._writer.append_together([first, *others], also):
                    return Snapshot(state, Head(1, events[0].hash), at)
            raise Unavailable(f"Too many commands are racing for this {aggregate.kind}. Send it again.")

        return await (self._once(key, append) if key else append())

    def draft(self, stream: str, before: Snapshot[State], command: Command) -> Draft:
        """Decide a command whose events are to be stored together with an `Opening`."""
        at = max(now(), before.at)
        decision = self._aggregate.decide(before.state, command, before.head.seq, at)
        events = seal(stream, before.head, at, decision.facts, salt)
        return draft(stream, before.head, events, due_at=self._aggregate.due_at(decision.state))

    def execute(
        self,
        stream: str,
        plan: Plan[State, Command],
        *,
        key: IdempotencyKey | None = None,
        author: str | None = None,
        also: Also | None = None,
        vet: Vet[State] | None = None,
    ) -> Awaitable[Snapshot[State]]:
        """Decide the plan's commands and append their events. Gives the stream as it was just after them."""
        if key:
            return self._once(key, lambda: self._execute(stream, plan, key, author, also, vet))
        return self._execute(stream, plan, None, author, also, vet)

    def provided(self, stream: str | None, check: Callable[[State], object]) -> Also:
        """For an append to another stream that rests on this one, as an officer's act rests on their role.

        `check` is made inside that append's transaction, and this stream cannot change until it ends.
        """

        async def hold(connection: Connection) -> None:
            if stream is not None:
                await connection.fetch("SELECT FROM streams WHERE id = %s FOR SHARE", [stream])
                check((await self.loader.catch_up(stream, self._cache.get(stream), connection)).state)

        return hold

    async def confirm_repeat(self) -> None:
        """Call this before acknowledging what was found to be stored already: it may not be replicated yet."""
        await self._database.await_standby()

    async def due(self, at: Timestamp, *, but: Collection[str], limit: int) -> list[str]:
        """The streams on which the server should have acted by this time, longest overdue first."""
        rows = await self._database.read(
            """
            SELECT id FROM streams WHERE due_at <= %s::timestamptz AND kind = %s AND id <> ALL(%s)
            ORDER BY due_at LIMIT %s
            """,
            [at, self._aggregate.kind, list(but), limit],
        )
        return [stream for (stream,) in rows]

    async def ever_due(self, streams: Collection[str]) -> set[str]:
        """Those of these streams on which the server has yet to act at some time."""
        rows = await self._database.read(
            "SELECT id, due_at IS NOT NULL FROM streams WHERE id = ANY(%s)", [list(streams)]
        )
        return {stream for stream, is_due in rows if is_due}

    async def reschedule(self, stream: str, head: Head, due: Timestamp | None) -> None:
        """Say when a stream is next due, unless an append after this head has said so, or its row is locked."""
        async with self._database.connection() as connection:
            await connection.fetch(
                """
                UPDATE streams SET due_at = %s::timestamptz
                WHERE id = (SELECT id FROM streams WHERE id = %s AND hash = %s FOR NO KEY UPDATE SKIP LOCKED)
                """,
                [due, stream, head.hash],
            )

    async def _execute(
        self,
        stream: str,
        plan: Plan[State, Command],
        key: IdempotencyKey | None,
        author: str | None,
        also: Also | None,
        vet: Vet[State] | None,
    ) -> Snapshot[State]:
        # An append that succeeds proves that the cache was fresh. A refusal, or a plan with nothing to
        # do, proves nothing, so those are decided again on the current state.
        aggregate, cached = self._aggregate, self._cache.get(stream)
        before = cached or await self.current(stream)
        for _ in range(MOST_ATTEMPTS):
            at = max(now(), before.at)
            state = before.state
            facts: list[Fact] = []
            try:
                for command in plan(state, at):
                    decision = aggregate.decide(state, command, before.head.seq + len(facts), at)
                    state = decision.state
                    facts += decision.facts
                if vet and facts:
                    await vet(before, facts)
            except Refusal:
                if not cached:
                    raise
                facts = []
            if facts:
                events, due = seal(stream, before.head, at, facts, salt), aggregate.due_at(state)
                if await self._writer.append(
                    draft(stream, before.head, events, None, None, due, author, key), also
                ):
                    after = Snapshot(state, Head(events[-1].seq, events[-1].hash), at)
                    self._keep(stream, after, before)
                    self.on_change(state)
                    return after
            elif not cached:
                await self.confirm_repeat()
                return before
            before, cached = await self.current(stream), None
        raise Unavailable(f"Too many commands are racing for this {aggregate.kind}. Send it again.")

    async def _once(
        self, key: IdempotencyKey, append: Callable[[], Awaitable[Snapshot[State]]]
    ) -> Snapshot[State]:
        """A repeated request appends nothing, and gets the snapshot that the first one got."""
        if (earlier := await earlier_append(self._database, key)) is None:
            try:
                return await append()
            except (Refusal, KeyTaken) as error:
                # A copy of this request may have won meanwhile, and be the reason for the refusal.
                if (earlier := await earlier_append(self._database, key)) is None:
                    if isinstance(error, KeyTaken):
                        raise Unavailable("The request could not be confirmed. Send it again.") from None
                    raise
        await self.confirm_repeat()
        return await self.loader.as_of(*earlier)

    def _keep(self, stream: str, snapshot: Snapshot[State], replacing: Snapshot[State] | None) -> None:
        cached = self._cache.get(stream)
        # A lower seq replaces only the very entry that it corrects, as after a restore.
        if cached is None or cached is replacing or cached.head.seq < snapshot.head.seq:
            self._cache[stream] = snapshot
        self._cache.move_to_end(stream)
        if len(self._cache) > self._most_cached:
            self._cache.popitem(last=False)
