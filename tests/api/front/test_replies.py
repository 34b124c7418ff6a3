import asyncio
from contextlib import suppress

from kingas_server.routing.responses import Streamed


def test_a_stream_ends_after_a_disconnect_even_if_its_source_swallows_the_cancellation():
    """Python 3.11's `wait_for`, with which the pool waits for a connection, can do that."""
    produced = []

    async def source():
        yield b"first"
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        for number in range(5):
            produced.append(number)
            yield b"more"

    async def disconnected():
        return {"type": "http.disconnect"}

    async def ignore(message):
        pass

    async def respond():
        reply = await Streamed.start(source(), "text/event-stream", {})
        await reply.to_asgi_response()({}, disconnected, ignore)

    asyncio.run(respond())
    assert produced == [0]
