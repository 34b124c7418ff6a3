"""What the schema calls things. Generated clients are written against these names, so none may change."""

import re
from typing import Annotated, Any, get_args

from msgspec import Meta

from kingas_client.wire.accounts import Role, StaffRole
from kingas_client.wire.clubs import MemberStatus
from kingas_client.wire.notices import NoticeType
from kingas_domain.cards import Card, Suit
from kingas_domain.club.events import ClubRole, SettlesWith
from kingas_domain.disputes.events import Outcome
from kingas_domain.disputes.state import DisputeStatus
from kingas_domain.games.deal import GameName, Phase, Reason
from kingas_domain.games.moves import Move, Mover, TrumpRequest
from kingas_domain.partija.envelopes import EVENT_TYPES, PartijaEnvelope
from kingas_domain.partija.events import EndingCause
from kingas_domain.sheet.state import SheetStatus
from kingas_domain.standings import Order
from kingas_domain.terms import Shuffle, Status, Visibility
from kingas_domain.values import Seat

_ABOUT_EVENTS = (
    "An entry of a partija's log. `seq` runs 1, 2, 3, and `stream` is the partija's id. `prev` is the `hash` of "
    "the event before, and `sealed` the hash of this event's secret if it has one."
)

# Types that are not classes, and would otherwise be spelled out wherever they are used.
ALIASES: dict[str, Any] = {
    "Card": Card,
    "Suit": Suit,
    "Seat": Seat,
    "Move": Annotated[Move, Meta(description="What a seat can do on its turn. A view lists the legal ones.")],
    "TrumpRequest": TrumpRequest,
    "Event": Annotated[PartijaEnvelope, Meta(description=_ABOUT_EVENTS)],
    "ChargeReason": Reason,
    "ClubRole": ClubRole,
    "DisputeStatus": DisputeStatus,
    "EndingCause": EndingCause,
    "Game": GameName,
    "LeaderboardOrder": Order,
    "MemberStatus": MemberStatus,
    "Mover": Mover,
    "Names": dict[str, str | None],
    "NoticeType": NoticeType,
    "PartijaStatus": Status,
    "Phase": Phase,
    "Role": Role,
    "RulingOutcome": Outcome,
    "SettlesWith": SettlesWith,
    "SheetStatus": SheetStatus,
    "Shuffle": Shuffle,
    "StaffRole": StaffRole,
    "Visibility": Visibility,
}

_RENAMED = {
    **{move.__name__: f"{move.__name__}Move" for move in get_args(Move)},
    **{event.__name__: f"{event.__name__}Data" for event in EVENT_TYPES.values()},
    **{f"{event.__name__}Envelope": f"{event.__name__}Event" for event in EVENT_TYPES.values()},
    "ClubView": "Club",
    "DisputeView": "Dispute",
    "Laid": "LaidCard",
    "Transfer": "SeatTransfer",
}


def component_name(generated: str) -> str:
    """From the name that msgspec gives a class."""
    if page := re.fullmatch(r"(?:Ledger)?Page_(.+)_", generated):
        return ("Event" if "Envelope_" in page[1] else component_name(page[1])) + "Page"
    if not generated.isalnum():
        raise TypeError(f"{generated} needs a name that no other class in the API has")
    return _RENAMED.get(generated, generated)
