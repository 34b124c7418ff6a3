"""A player's luck."""

from msgspec import Struct

from kingas_domain.analysis.luck import DealtCount, ResultSplit


class Unanalysed(Struct):
    """The deals of a partija whose analysis nobody has asked for yet."""

    partija: str
    deals: list[int]


class Luck(Struct):
    """`dealt` covers all these `partijas`, and `split` those that are not `unanalysed`, which come newest first."""

    partijas: int
    dealt: list[DealtCount]
    split: ResultSplit
    unanalysed: list[Unanalysed]
