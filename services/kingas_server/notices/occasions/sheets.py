"""The notices of a paper sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.feed import FeedEvent
from kingas_domain.sheet.events import SheetRefused
from kingas_domain.sheet.state import Sheet
from kingas_server.notices.occasions.results import FOR_ALL, awaits_remark, tell_all
from kingas_server.notices.occasions.telling import tell
from kingas_store.streams import Streams


@dataclass(frozen=True)
class SheetOccasions:
    kind: ClassVar[str] = "sheet"
    asks: ClassVar[tuple[NoticeType, ...]] = ("sheet_to_confirm", "dispute_opened")
    sheets: Streams[Sheet, Any]

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        state, notices = (await self.sheets.after(stream, events)).state, []
        about = {"club": state.terms.club, "sheet": state.id}
        for event in events:
            if event.type in FOR_ALL:
                notices += tell_all(state, event, **about)
            if event.type == SheetRefused.type:
                by = decode(event.data, type=SheetRefused).player
                notices += tell(state.players, "sheet_refused", event, by=by, **about)
            if event.seq == state.version:
                notices += tell(state.awaited, "sheet_to_confirm", event, version=state.version, **about)
        return notices

    async def awaits(self, stream: str, notice: Notice) -> bool:
        state = (await self.sheets.current(stream)).state
        if notice.type == "sheet_to_confirm":
            return notice.version == state.version and notice.player in state.unanswered
        return awaits_remark(state, notice)
