"""The screening of a club's partijas."""

from msgspec import Struct

from kingas_domain.screening.results import ScreenedPair, ScreenedPlayer, VoidCauser


class ClubScreening(Struct):
    """`pending` of the `partijas` are still to be weighed. Until none is, `pairs` and `players` are empty.

    `left_out` counts the period's older partijas, beyond the most that are screened at once. A flag means "worth a
    look", and is no proof.
    """

    partijas: int
    pending: int
    left_out: int
    pairs: tuple[ScreenedPair, ...]
    players: tuple[ScreenedPlayer, ...]
    voids: tuple[VoidCauser, ...]
    names: dict[str, str | None]
