"""The check of an act's signature before it is stored, and of whether the act may go without one."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from kingas_domain.errors import AgainstTheRules
from kingas_domain.events import Event, Fact, Signable, Signed
from kingas_domain.partija.events import Moved, VoteCast
from kingas_domain.proof.signatures import Signing, check_signature, has_money
from kingas_domain.sheet.state import Sheet
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_store.loader import Snapshot
from kingas_store.streams import Streams, Vet

_AtTheTable = Moved | VoteCast


def kept(signed: Signed | None, state: Signing) -> Signed | None:
    """Where no money is at stake, a signature is neither checked nor stored."""
    return signed if signed and has_money(state) else None


class Signatures:
    """Those of one kind of stream."""

    def __init__(self, streams: Streams[Any, Any], clubs: Clubs, identities: Identities) -> None:
        self._streams = streams
        self._clubs = clubs
        self._identities = identities

    def of(self, caller: Caller) -> Vet[Any]:
        return partial(self._vet, caller)

    async def _vet(self, caller: Caller, before: Snapshot[Any], facts: Sequence[Fact]) -> None:
        state = before.state
        for place, fact in enumerate(facts) if has_money(state) else ():
            if not isinstance(event := fact.event, Signable):
                continue
            if event.signed:
                await self._check(caller, before, facts[:place], event, event.signed)
            elif caller.key:
                raise policy.players.signature_needed()
            # Whoever sat down before a club required signatures plays on without, or the clock would play for them.
            elif not isinstance(event, _AtTheTable) or state.seats[event.seat].signed:
                club = await self._clubs.load(state.terms.club if isinstance(state, Sheet) else state.club)
                if policy.players.must_sign(caller, club):
                    raise policy.players.signature_required()

    async def _check(
        self, caller: Caller, before: Snapshot[Any], earlier: Sequence[Fact], event: Signable, signed: Signed
    ) -> None:
        if not await self._identities.has_key(caller, signed.key):
            raise AgainstTheRules("bad_signature", "The token is not bound to the key that has signed this.")
        state, since = before.state, await self._since(before, signed.seen)
        for seq, fact in enumerate(earlier, start=before.head.seq + 1):
            state = self._streams.evolve(state, fact.event, seq, before.at)
        check_signature(state, event, signed, None if since is None else since + [it.event for it in earlier])

    async def _since(self, before: Snapshot[Any], seen: str) -> list[Event] | None:
        if seen == before.head.hash:
            return []
        log = (await self._streams.loader.history(before.state.id))[: before.head.seq]
        return next(([it.data for it in log[each.seq :]] for each in log if each.hash == seen), None)
