"""The processes that do heavy work."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import uvloop

from kingas_server.core import workers as module
from kingas_server.core.errors import Throttled
from kingas_server.core.rate_limits import within
from kingas_server.core.workers import MOST_FOR_A_CALLER, Caps, TooHeavy, Workers
from kingas_store.errors import NotFound, Unavailable
from kingas_store.shares import Share

SMALL = Caps(memory_mb=128, seconds=1, niceness=0)


def using(scene, caps=SMALL):
    async def run():
        workers = Workers(caps)
        try:
            return await scene(workers)
        finally:
            workers.close()

    return uvloop.run(run())


def test_a_job_past_a_cap_is_refused_with_the_cap_and_the_next_one_runs():
    async def scene(workers):
        with pytest.raises(TooHeavy, match="128 MB"):
            await workers.run(bytearray, 200 << 20)
        # The interpreter does not get a turn while this backtracks.
        with pytest.raises(TooHeavy, match="1 seconds"):
            await workers.run(re.match, "(a+)+b", "a" * 60)
        with pytest.raises(Unavailable, match="interrupted"):
            await workers.run(os._exit, 1)
        assert await workers.run(bytes.upper, b"a" * 10**7) == b"A" * 10**7

    using(scene)


def test_a_jobs_own_error_comes_back_whole_and_the_keys_stay_behind(monkeypatch):
    monkeypatch.setenv("KINGAS_SIGNING_KEY", "secret")

    async def scene(workers):
        with pytest.raises(NotFound, match="no such club") as raised:
            await workers.run(exec, "from kingas_store.errors import NotFound; raise NotFound('club')")
        assert (raised.value.code, raised.value.worker_stack[-1]) == ("not_found", "<string>:1")
        assert await workers.run(os.getenv, "KINGAS_SIGNING_KEY") is None

    using(scene, Caps(256, 20, 0))


def test_callers_take_turns_and_only_the_greedy_one_is_refused():
    async def scene(workers):
        async def ask(own):
            with within(own):
                return await workers.run(time.monotonic_ns)

        greedy = Share()
        asked = [*(ask(greedy) for _ in range(MOST_FOR_A_CALLER + 1)), ask(Share())]
        *own, refused, other = await asyncio.gather(*asked, return_exceptions=True)
        assert isinstance(refused, Throttled)
        assert own[0] < other < own[1]

    using(scene)


def test_the_process_outlives_a_caller_who_hangs_up_and_ends_when_idle(monkeypatch):
    async def gone(pid):
        async with asyncio.timeout(30):
            while Path(f"/proc/{pid}").exists():
                await asyncio.sleep(0.01)

    async def scene(workers):
        first = await workers.run(os.getpid)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(workers.run(time.sleep, 0.1), 0.01)
        assert await workers.run(os.getpid) == first != os.getpid()
        monkeypatch.setattr(module, "WORKER_IDLE_S", 0.01)
        with pytest.raises(Unavailable):
            await workers.run(os.kill, first, signal.SIGKILL)
        await gone(await workers.run(os.getpid))
        assert await workers.run(abs, -1) == 1

    using(scene)


def test_closing_ends_the_job_in_hand_and_those_that_wait():
    async def scene(workers):
        await workers.run(os.getpid)
        jobs = asyncio.gather(*(workers.run(time.sleep, 600) for _ in range(2)), return_exceptions=True)
        await asyncio.wait([jobs], timeout=0.05)
        workers.close()
        assert [type(error) for error in await asyncio.wait_for(jobs, 30)] == [Unavailable] * 2

    using(scene)


@pytest.mark.slow
def test_the_solvers_processes_have_the_lowest_priority():
    async def scene(workers):
        return await workers.run(os.nice, 0), await workers.run(os.sched_getscheduler, 0)

    assert using(scene, Caps(128, 1, niceness=19)) == (19, os.SCHED_IDLE)


def test_a_serving_process_does_not_load_what_only_its_workers_need():
    program = "import sys, kingas_tools.cli.serve; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "kingas_server.node" in loaded
    assert {"numba", "numpy", "openpyxl", "zxcvbn"}.isdisjoint(loaded)
