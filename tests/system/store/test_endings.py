"""Work that is cut short at the worst moment."""

import asyncio

import psycopg

from kingas_migrations.apply import migrate
from kingas_projections.tasks import stop_tasks
from kingas_store.database import Connection, Database
from kingas_store.writer import Draft, Writer


def test_a_race_that_is_lost_together_with_the_connection_is_only_a_lost_race(stores, monkeypatch):
    url, fetch, ended = stores.new_database(), Connection.fetch, []

    async def fetch_and_lose_the_connection(connection, query, params=()):
        rows = await fetch(connection, query, params)
        if rows == [("moved-on",)]:
            ending = other.execute("SELECT pg_terminate_backend(%s, 30000)", [connection.info.backend_pid])
            ended.extend(ending.fetchone())
        return rows

    async def append():
        async with Database(url) as database:
            stale = Draft("moved-on", 1, "0" * 64, 2, "1" * 64, [])
            return await Writer(database, lambda _: None).append_together([stale], None)

    monkeypatch.setattr(Connection, "fetch", fetch_and_lose_the_connection)
    with psycopg.connect(url, autocommit=True) as other:
        migrate(other)
        assert asyncio.run(append()) is False
    assert ended == [True]


def test_a_job_that_is_cancelled_while_it_stops_its_tasks_leaves_none_running():
    async def scene():
        swallowed = asyncio.Event()

        async def stubborn():
            try:
                await asyncio.Event().wait()
            except asyncio.CancelledError:
                swallowed.set()
                await asyncio.Event().wait()

        task = asyncio.create_task(stubborn())
        job = asyncio.create_task(stop_tasks([task]))
        await swallowed.wait()
        job.cancel()
        await asyncio.wait([job])
        return job.cancelled(), task.cancelled()

    assert asyncio.run(scene()) == (True, True)
