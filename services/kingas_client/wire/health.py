"""What a node says of its own health."""

from typing import Literal

from msgspec import Struct


class Liveness(Struct):
    status: Literal["ok"]


class Readiness(Struct):
    """Without Redis, or with a projection stopped, the node is `degraded` but play goes on."""

    status: Literal["ok", "degraded"]
    postgres: bool
    redis: bool
    stopped_projections: list[str]
