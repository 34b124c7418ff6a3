"""What one caller's requests may hold at once."""

import asyncio
import itertools
from types import SimpleNamespace

from kingas_server.core.rate_limits import RateLimits, within
from kingas_store import shares
from kingas_store.shares import in_slices


def test_others_run_between_slices_but_a_callers_own_lists_are_made_one_after_the_other(monkeypatch):
    monkeypatch.setattr(shares, "time", SimpleNamespace(perf_counter=itertools.count().__next__))
    limits, order = RateLimits(100), []

    async def request(caller, name):
        with within(limits.share_of(caller)):
            return await in_slices(order.append(name) or number for number in range(2))

    async def requests():
        return await asyncio.gather(request("ona", "a"), request("ona", "b"), request("jonas", "c"))

    assert asyncio.run(requests()) == [[0, 1]] * 3
    assert "".join(order) == "acacbb"
