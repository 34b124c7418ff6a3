"""What a node says of its own health."""

from datetime import datetime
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


FindingCode = Literal[
    "no_backup",
    "backup_beside",
    "backup_failed",
    "backup_old",
    "drill_failed",
    "drill_overdue",
    "disk_full",
    "no_certificate",
    "certificate_expiring",
    "clock_adrift",
    "projection_stopped",
    "projection_behind",
    "redis_down",
    "standby_missing",
    "restart_needed",
]


class Finding(Struct):
    """`about` is the name, the time, the figure or the cause that `problem` speaks of."""

    code: FindingCode
    about: str
    problem: str
    advice: str


class Diagnosis(Struct):
    """`backed_up_at` is when the newest backup last held everything, and `drilled_at` when one last passed a drill."""

    findings: list[Finding]
    backed_up_at: datetime | None = None
    drilled_at: datetime | None = None
