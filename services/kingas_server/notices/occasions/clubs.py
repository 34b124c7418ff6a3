"""The notices of a club: its settings, and what others change about a member."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.club import events as e
from kingas_domain.club.state import Club
from kingas_domain.feed import FeedEvent
from kingas_server.notices.occasions.telling import tell
from kingas_store.streams import Streams


@dataclass(frozen=True)
class ClubOccasions:
    kind: ClassVar[str] = "club"
    asks: ClassVar[tuple[NoticeType, ...]] = ()
    clubs: Streams[Club, Any]

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        state = (await self.clubs.after(stream, events)).state
        return [notice for event in events for notice in _of_event(state, event)]

    async def awaits(self, stream: str, notice: Notice) -> bool:
        return False


def _of_event(club: Club, event: FeedEvent) -> list[Notice]:
    data = decode(event.data)
    member, about = [data.get("player")], {"club": club.id, "by": data.get("by")}
    match event.type:
        case e.SettingsChanged.type:
            return tell([it for it in club.members if club.member(it)], "settings_changed", event, **about)
        case e.RolesChanged.type:
            return tell(member, "roles_changed", event, roles=data["roles"], **about)
        case e.MemberJoined.type if data["added_by"]:
            return tell(
                member, "membership_changed", event, change="added", club=club.id, by=data["added_by"]
            )
        case e.MemberLeft.type:
            return tell(member, "membership_changed", event, change="removed", **about)
        case e.SuspensionChanged.type:
            change = "suspended" if data["suspended"] else "reinstated"
            return tell(member, "membership_changed", event, change=change, **about)
    return []
