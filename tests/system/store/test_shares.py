"""What one caller's requests may hold at once."""

import asyncio
import itertools
from types import SimpleNamespace

from kingas_server.core.rate_limits import RateLimits, within
from kingas_store import shares
from kingas_store.shares import in_slices, next_part


def test_others_run_between_slices_but_a_callers_own_lists_are_made_one_after_the_other(monkeypatch):
    monkeypatch.setattr(shares, "time", SimpleNamespace(perf_counter=itertools.count().__next__))
    monkeypatch.setattr(shares, "REST_S", 0)
    limits, order = RateLimits(100), []

    async def request(caller, name):
        with within(limits.share_of(caller)):
            return await in_slices(order.append(name) or number for number in range(2))

    async def requests():
        return await asyncio.gather(request("ona", "a"), request("ona", "b"), request("jonas", "c"))

    assert asyncio.run(requests()) == [[0, 1]] * 3
    assert "".join(order) == "acacbb"


def test_a_callers_parts_are_read_one_at_a_time_and_hold_up_no_other_caller():
    limits, begun = RateLimits(100), []

    async def part(caller, may_end):
        with within(limits.share_of(caller)):
            async with next_part():
                begun.append(caller)
                await may_end.wait()

    async def parts():
        held, free = asyncio.Event(), asyncio.Event()
        free.set()
        onas = asyncio.gather(part("ona", held), part("ona", free))
        for _ in range(3):
            await part("jonas", free)
        assert begun.count("ona") == 1
        held.set()
        await onas

    asyncio.run(parts())
    assert begun.count("ona") == 2
