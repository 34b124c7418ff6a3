"""A share on clocks that only the test moves."""

import asyncio
import threading
from types import SimpleNamespace

import pytest

from kingas_server.core.rate_limits import RateLimits, within
from kingas_store import shares
from kingas_store.shares import CREDIT_S, DEAREST_STATEMENT_S, Share, aside, in_slices, take_turn


class Clocks:
    def __init__(self):
        self.wall, self.processor = 100.0, 0.0

    def work(self, seconds):
        self.wall += seconds
        self.processor += seconds

    async def sleep(self, seconds):
        self.wall += seconds
        await asyncio.sleep(0)


@pytest.fixture
def clocks(monkeypatch):
    it = Clocks()
    time = SimpleNamespace(
        monotonic=lambda: it.wall, perf_counter=lambda: it.wall, thread_time=lambda: it.processor
    )
    monkeypatch.setattr(shares, "time", time)
    monkeypatch.setattr(shares, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": it.sleep}))
    return it


def wait_after(clocks, own, work):
    """How long the caller's next request waits."""

    async def both():
        await within(own, work)
        ended = clocks.wall
        await within(own, take_turn)
        return clocks.wall - ended

    return asyncio.run(both())


@pytest.mark.parametrize(
    ("has_token", "cost", "wait"),
    [(True, 0.001, 0), (True, 0.2, 0.2 - CREDIT_S), (False, 0.2, 1.8 - CREDIT_S)],
)
def test_a_request_is_charged_the_time_that_it_took(clocks, has_token, cost, wait):
    async def request():
        clocks.work(cost)

    own = RateLimits(100).share_of("ona", has_token=has_token)
    assert wait_after(clocks, own, request) == pytest.approx(wait, abs=0.0011)


def test_one_callers_debt_is_not_anothers_and_without_limits_there_is_none(clocks):
    limits = RateLimits(100)
    limits.share_of("ona").charge(5)
    assert limits.share_of("ona").free_at > clocks.wall > limits.share_of("jonas").free_at
    assert RateLimits(0).share_of("ona") is None


def test_waiting_costs_nothing_and_a_failure_costs_what_it_took(clocks):
    own = Share(0.5)

    async def request():
        await clocks.sleep(30)
        clocks.work(1)
        raise LookupError

    with pytest.raises(LookupError):
        asyncio.run(within(own, request))
    assert own.free_at - clocks.wall == pytest.approx(1 - CREDIT_S)


@pytest.mark.parametrize(("idle", "charged"), [(0.02, 0.02), (10, DEAREST_STATEMENT_S)])
def test_a_statement_costs_the_time_in_which_the_process_only_waited_for_it(clocks, idle, charged):
    own = Share(0.5)

    async def statement():
        async with own.using_postgres(3):
            clocks.work(0.5)
            clocks.wall += idle

    asyncio.run(statement())
    assert own.free_at - clocks.wall == pytest.approx(charged - CREDIT_S)


def test_work_aside_is_on_another_thread_and_is_charged(clocks):
    def work():
        assert threading.current_thread() is not threading.main_thread()
        clocks.work(2)

    own = Share(0.5)

    async def request():
        shares.share.set(own)
        await aside(work)

    asyncio.run(request())
    assert own.free_at - clocks.wall == pytest.approx(2 - CREDIT_S)


def test_others_run_between_the_slices_of_a_long_computation(clocks):
    order = []

    def items():
        for number in range(3):
            order.append(clocks.work(0.001) or number)
            asyncio.get_running_loop().call_soon(order.append, "other")
            yield number

    assert asyncio.run(in_slices(items())) == [0, 1, 2]
    assert order == [0, "other", 1, "other", 2, "other"]


def test_a_metered_request_can_be_cancelled_and_cleans_up():
    seen = []

    async def request():
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0)
            seen.append("cleaned up")

    async def cancel():
        task = asyncio.create_task(within(Share(1), request))
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(cancel()) and seen == ["cleaned up"]
