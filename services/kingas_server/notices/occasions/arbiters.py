"""The notice to a club's arbiters of a dispute that they may rule on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.club.arbiters import is_entitled
from kingas_domain.club.state import Club
from kingas_domain.disputes.events import ArbiterAccepted, DisputeOpened
from kingas_domain.disputes.state import Disputable, find_dispute
from kingas_domain.feed import FeedEvent
from kingas_domain.partija.state import Partija
from kingas_domain.sheet.state import Sheet
from kingas_server.notices.occasions.telling import tell
from kingas_store.streams import Streams


@dataclass(frozen=True)
class ArbiterOccasions:
    """`cases` are the partijas or the sheets."""

    asks: ClassVar[tuple[NoticeType, ...]] = ("dispute_to_rule",)
    kind: str
    cases: Streams[Partija, Any] | Streams[Sheet, Any]
    clubs: Streams[Club, Any]

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        notices = []
        for event in (it for it in events if it.type in (DisputeOpened.type, ArbiterAccepted.type)):
            case, data = (await self.cases.after(stream, events)).state, decode(event.data)
            if club := await self._club_of(case):
                # One who is accepted has been told already, unless it took that to let them rule.
                new = [it for it in [data.get("arbiter")] if it and not is_entitled(club, it, case)]
                asked = club.members if event.type == DisputeOpened.type else new
                arbiters = [it for it in asked if _may_rule(club, it, case, data["dispute"])]
                about = {"club": club.id, self.kind: stream, "dispute": data["dispute"]}
                notices += tell(arbiters, "dispute_to_rule", event, **about)
        return notices

    async def awaits(self, stream: str, notice: Notice) -> bool:
        case = (await self.cases.current(stream)).state
        club = await self._club_of(case)
        return club is not None and _may_rule(club, notice.player, case, notice.dispute or "")

    async def _club_of(self, case: Partija | Sheet) -> Club | None:
        club = case.terms.club if isinstance(case, Sheet) else case.club
        return (await self.clubs.current(club)).state if club else None


def _may_rule(club: Club, player: str, case: Disputable, dispute: str) -> bool:
    if not club.holds(player, "arbiter") or player in case.players:
        return False
    found = find_dispute(case, dispute)
    return found is not None and found.status == "open" and is_entitled(club, player, case, found)
