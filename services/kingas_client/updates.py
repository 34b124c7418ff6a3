"""A followed table's news, gathered from the messages of a stream or a socket."""

from typing import Any

from msgspec import Struct

from kingas_client.reading import read
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.view import View


class Update(Struct, frozen=True):
    """What has happened since the last update, and the table after it, as `player` sees it.

    `dealt` has the cards that an event dealt to the reader, by that event's `seq`.
    """

    events: list[PartijaEnvelope]
    view: View
    dealt: dict[int, tuple[str, ...]]
    player: str | None = None


class Cursor:
    """Holds a table's events until the view that follows them. `after` is where to resume."""

    def __init__(self, after: int, player: str | None = None) -> None:
        self.after = after
        self._player = player
        self._events: list[dict[str, Any]] = []

    def take_event(self, event: dict[str, Any]) -> None:
        # Any other was on its way when the table was followed afresh.
        if event["seq"] == self.after + 1:
            self.after += 1
            self._events.append(event)

    def take_view(self, answer: object) -> Update:
        view, events, self._events = read(View, answer), self._events, []
        # After a restore from a backup, the table may be behind the cursor.
        self.after = view.seq
        dealt = {it["seq"]: tuple(it.pop("private").get("cards", ())) for it in events if "private" in it}
        return Update(read(list[PartijaEnvelope], events), view, dealt, self._player)
