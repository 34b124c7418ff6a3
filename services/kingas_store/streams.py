"""Partijas as a node holds them: folded, cached, and never trusted to be up to date."""

from collections import OrderedDict
from collections.abc import Callable, Sequence

from msgspec import Struct

from kingas_domain.errors import Refusal
from kingas_domain.partija.commands import Command
from kingas_domain.partija.decide import decide
from kingas_domain.partija.due import due_at
from kingas_domain.partija.evolve import advance, fold
from kingas_domain.partija.opening import OpenPartija, open_partija
from kingas_domain.partija.state import Partija
from kingas_domain.proof.chain import Envelope, Fact, Head, seal
from kingas_domain.timestamps import Timestamp
from kingas_server.errors import not_found, unavailable
from kingas_store.log import Log
from kingas_store.now import now
from kingas_store.writer import Claim, Writer, salt

MOST_CACHED = 5000
MOST_ATTEMPTS = 50

# From a state and the time to the commands to decide together. It may refuse, and may be called again.
Plan = Callable[[Partija, Timestamp], Sequence[Command]]


class Table(Struct, frozen=True, gc=False):
    """A state, and the event that it is folded up to."""

    state: Partija
    head: Head
    at: Timestamp

    @staticmethod
    def after(state: Partija, last: Envelope) -> "Table":
        return Table(state, Head(last.seq, last.hash), last.at)


class Tables:
    def __init__(self, log: Log, writer: Writer) -> None:
        self._log = log
        self._writer = writer
        self._cache: OrderedDict[str, Table] = OrderedDict()
        self.on_change: Callable[[Partija], None] = lambda state: None

    def __len__(self) -> int:
        return len(self._cache)

    async def current(self, partija: str) -> Table:
        """No older than any append acknowledged, by any node, before the call."""
        known = self._cache.get(partija)
        tail = await self._log.tail(partija, known.head if known else Head())
        if tail and tail.secret:
            table = Table.after(fold(tail.events, tail.secret), tail.events[-1])
        elif tail and known:
            table = Table.after(advance(known.state, tail.events), tail.events[-1]) if tail.events else known
        else:
            self._cache.pop(partija, None)
            raise not_found("partija")
        self._keep(table, known)
        return table

    async def history(self, partija: str) -> list[Envelope]:
        tail = await self._log.tail(partija, Head())
        if tail is None:
            raise not_found("partija")
        return tail.events

    async def open(self, command: OpenPartija, claim: Claim | None) -> Table:
        at = now()
        fact, state = open_partija(command, at)
        [event] = seal(state.id, Head(), at, [fact], salt)
        await self._writer.append(
            state.id, Head(), [event], kind="partija", due_at=due_at(state), claim=claim
        )
        table = Table(state, Head(event.seq, event.hash), at)
        self._keep(table, None)
        return table

    async def execute(
        self, partija: str, plan: Plan, *, claim: Claim | None = None, author: str | None = None
    ) -> Table:
        """Decide and append. Only an append can be based on the cache, since its swap proves it fresh."""
        cached = self._cache.get(partija)
        table = cached or await self.current(partija)
        for _ in range(MOST_ATTEMPTS):
            at = max(now(), table.at)
            state, facts = table.state, list[Fact]()
            try:
                for command in plan(state, at):
                    decision = decide(state, command, table.head.seq + len(facts), at)
                    state = decision.state
                    facts += decision.facts
            except Refusal:
                if not cached:
                    raise
                facts = []
            if facts:
                events = seal(partija, table.head, at, facts, salt)
                due = due_at(state)
                if await self._writer.append(
                    partija, table.head, events, due_at=due, author=author, claim=claim
                ):
                    after = Table(state, Head(events[-1].seq, events[-1].hash), at)
                    self._keep(after, table)
                    self.on_change(state)
                    return after
            elif not cached:
                return table
            table, cached = await self.current(partija), None
        raise unavailable("Too many commands are racing for this partija. Send it again.")

    def _keep(self, table: Table, replacing: Table | None) -> None:
        partija = table.state.id
        cached = self._cache.get(partija)
        # A lower seq replaces only the very entry that it corrects, as after a restore.
        if cached is None or cached is replacing or cached.head.seq < table.head.seq:
            self._cache[partija] = table
        self._cache.move_to_end(partija)
        if len(self._cache) > MOST_CACHED:
            self._cache.popitem(last=False)
