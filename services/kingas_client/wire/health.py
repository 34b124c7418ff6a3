"""What a node says of its own health."""

from typing import Literal

from msgspec import Struct


class Liveness(Struct):
    status: Literal["ok"]


class Readiness(Struct, omit_defaults=True):
    """The node is `degraded` without Redis or a standby, and while anything is stopped or behind.

    `behind_s` names the `feed` and each projection that trails by more than 5 s, with its seconds.
    `standby_missing` says that commits need a synchronous standby and have none: reads work, and writes get 503.
    Both are left out while all is well.
    """

    status: Literal["ok", "degraded"]
    postgres: bool
    redis: bool
    stopped_projections: list[str]
    behind_s: dict[str, int] = {}
    standby_missing: bool = False
