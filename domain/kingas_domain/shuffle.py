"""The committed shuffle: seeds fixed before the players add their entropy."""

import hmac
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count

from kingas_domain.canonical import canonical, digest
from kingas_domain.cards import PACK, Cards

SEEDS = 13


def commitment(seed: str) -> str:
    return sha256(bytes.fromhex(seed)).hexdigest()


def arranged_commitment(seed: str, arranged: Cards | int) -> str:
    """Commit to a given pack, or to a given first dealer. The seed is only salt."""
    return digest([seed, arranged])


def partija_id(commitments: Sequence[str]) -> str:
    return digest(commitments)[:32]


def _byte_stream(seed: str, partija: str, number: int, entropy: Sequence[str]) -> Iterator[int]:
    key = bytes.fromhex(seed)
    for block in count():
        yield from hmac.digest(
            key, canonical(["kingas-shuffle/1", partija, number, entropy, block]), "sha256"
        )


def _below(stream: Iterator[int], bound: int) -> int:
    # Bytes past the last whole multiple of the bound would favour small numbers.
    limit = 256 - 256 % bound
    while (byte := next(stream)) >= limit:
        pass
    return byte % bound


def draw_first_dealer(seed: str, partija: str, entropy: Sequence[str]) -> int:
    return _below(_byte_stream(seed, partija, 0, entropy), 4)


def shuffled_pack(seed: str, partija: str, deal: int, entropy: Sequence[str]) -> Cards:
    stream = _byte_stream(seed, partija, deal, entropy)
    pack = list(PACK)
    for place in range(31, 0, -1):
        other = _below(stream, place + 1)
        pack[place], pack[other] = pack[other], pack[place]
    return tuple(pack)


def cut(pack: Cards, at: int) -> Cards:
    return pack[at:] + pack[:at]
