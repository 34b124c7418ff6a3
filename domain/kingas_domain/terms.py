"""What is agreed when a table is opened."""

from typing import Annotated, Literal

from msgspec import Meta

from kingas_domain.values import Value

RULESET = "kingas/1"
DEALS = 12
DAY_S = 86_400
DISPUTE_WINDOW_S = 3 * DAY_S

DealNumber = Annotated[int, Meta(ge=1, le=DEALS)]
Visibility = Literal["private", "public"]
Shuffle = Literal["committed", "arranged"]
Status = Literal["open", "playing", "finished", "cancelled", "void"]
DisputeWindow = Annotated[int, Meta(ge=60, le=30 * DAY_S)]
PerPoint = Annotated[int, Meta(ge=1, le=10**6)]
MoveSeconds = Annotated[int, Meta(ge=1, le=DAY_S)]
ReserveSeconds = Annotated[int, Meta(ge=0, le=DAY_S)]


class Rules(Value, frozen=True, forbid_unknown_fields=True):
    """The house rules."""

    last_trick_penalty: bool = False
    false_pass: Literal["penalise", "refuse"] = "penalise"


class Stake(Value, frozen=True, forbid_unknown_fields=True):
    """What a result point is worth, in minor units of an ISO 4217 currency."""

    per_point: PerPoint
    currency: Annotated[str, Meta(pattern="^[A-Za-z]{3}$", examples=["EUR"])]


class Clock(Value, frozen=True, forbid_unknown_fields=True):
    """Seconds for each move, and each seat's reserve for the whole partija."""

    move_s: MoveSeconds = 30
    reserve_s: ReserveSeconds = 120
