"""How many requests a caller may make, and how many may wait. An address without a token gets less."""

import math
import re
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any, TypeVar

from kingas_server.core.errors import Throttled
from kingas_store.database import lane
from kingas_store.shares import Share, share

T = TypeVar("T")

MOST_BUCKETS = 100_000
MOST_SHARES = 20_000
LONGEST_CHAIN = 1000
LEAST_UNANSWERED = 32

Networks = Sequence[IPv4Network | IPv6Network]


class Buckets:
    def __init__(self, per_second: float, burst: float) -> None:
        self._interval = 1 / per_second if per_second else 0.0
        # The thousandth keeps rounding from taking away the last request of a burst.
        self._slack = (max(1.0, burst) - 0.999) * self._interval
        # For each key, the time at which its bucket will be full again.
        self._full_at: dict[str, float] = {}

    def take(self, key: str) -> None:
        if not self._interval:
            return
        now = time.monotonic()
        full_at = max(self._full_at.get(key, now), now)
        if (wait := full_at - now - self._slack) > 0:
            raise Throttled("rate_limited", "Too many requests. Slow down.", math.ceil(wait))
        self._full_at[key] = full_at + self._interval
        if len(self._full_at) > MOST_BUCKETS:
            emptiest = sorted(self._full_at.items(), key=lambda item: item[1])[MOST_BUCKETS // 2 :]
            self._full_at = dict(emptiest)

    def allows(self, key: str) -> bool:
        try:
            self.take(key)
        except Throttled:
            return False
        return True


class RateLimits:
    def __init__(self, per_second: float) -> None:
        self.callers = Buckets(per_second, 2 * per_second)
        self.anonymous = Buckets(per_second / 5, max(4, per_second / 2))
        # For what costs far more than a move: a password's hash, a QR code, a download.
        self.account_work = Buckets(per_second / 100, 20)
        # Apart from those, so that one device with a revoked token does not shut out its neighbours.
        self.false_credentials = Buckets(per_second / 5, max(4, per_second / 2))
        self.signups = Buckets(per_second / 50, min(20, max(4, per_second / 2)))
        self.per_second = per_second
        self.share_of: Callable[[str], Share] = lru_cache(MOST_SHARES)(
            lambda _: Share(limited=bool(per_second))
        )

    @contextmanager
    def unanswered(self, own: Share) -> Iterator[None]:
        """Requests past a share wait rather than fail, but no more of them than a burst holds."""
        if self.per_second and own.requests >= max(LEAST_UNANSWERED, 2 * self.per_second):
            raise Throttled("rate_limited", "Too many of your requests are still waiting. Slow down.", 1)
        own.requests += 1
        try:
            yield
        finally:
            own.requests -= 1

    async def as_a_read(self, caller: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """For the part of a move that reads much."""
        with self.unanswered(own := self.share_of(caller)), within(own):
            return await work()


@contextmanager
def within(own: Share) -> Iterator[None]:
    """Do work that is no move: in a caller's share, and on the pool for requests."""
    before = lane.set("requests"), share.set(own)
    try:
        yield
    finally:
        lane.reset(before[0])
        share.reset(before[1])


# A proxy and its busy clients come again and again.
@lru_cache(maxsize=1024)
def _parse(text: str) -> IPv4Address | IPv6Address | None:
    # Some proxies write the client's port too: 192.0.2.1:4711, [2001:db8::1]:4711.
    host = re.sub(r"^(?:\[(.*)\]|([\d.]+))(?::\d+)?$", r"\1\2", text.strip())
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_trusted(peer: str, proxies: Networks) -> bool:
    address = _parse(peer) if proxies else None
    return address is not None and any(address in network for network in proxies)


def client_address(peer: str, forwarded_for: str, proxies: Networks) -> str:
    """The nearest hop that is not a trusted proxy. Whatever stands before it, the client wrote."""
    hops = forwarded_for[-LONGEST_CHAIN:].split(",") if forwarded_for else []
    while hops and is_trusted(peer, proxies) and _parse(hops[-1]):
        peer = hops.pop()
    address = _parse(peer)
    # One IPv6 subscriber has a whole /64.
    return str(IPv6Network((int(address), 64), strict=False) if isinstance(address, IPv6Address) else address)
