"""Frontends with players, and waiting for their notices."""

from contextlib import contextmanager
from uuid import uuid4

from tests.api.front.streams import read_messages
from tests.support.api import Caller
from tests.support.waiting import eventually

_BEHIND = """
    SELECT 1 FROM notice_progress WHERE position < (SELECT coalesce(max(position), 0) FROM feed)
        OR EXISTS (TABLE outbox) OR EXISTS (TABLE notice_requests)
"""


def new_frontend(server):
    return server.staff("frontend", uuid4().hex)


def players_of(frontend, names="ABCD"):
    made = [frontend.post("/v1/players", {"name": name, "external_id": f"chat-{name}"}) for name in names]
    return [Caller(frontend.server, it["token"], it["id"]) for it in made]


def noticed(server):
    """Wait until all that has been committed has given its notices."""
    eventually(lambda: not server.sql(_BEHIND))


def notices(caller, *types, **query):
    noticed(caller.server)
    return [it for it in caller.items("/v1/notices", **query) if not types or it["type"] in types]


def turns(caller, **query):
    return [(it["partija"], it["player"], it["turn"]) for it in notices(caller, "your_turn", **query)]


def turn_at(partija):
    view = partija.view()
    return partija.id, view["seats"][view["to_move"]]["player"], view["turn"]


def cursor_of(caller):
    noticed(caller.server)
    return caller.get("/v1/notices", limit=1000)["cursor"]


def move(partija, times=1):
    turn = partija.view()["turn"]
    partija.play(until=lambda view: view["turn"] >= turn + times)


@contextmanager
def notice_stream(caller, headers=None, **query):
    headers = caller.headers | (headers or {})
    with caller.server.http.stream("GET", "/v1/notices/stream", headers=headers, params=query) as response:
        assert response.status_code == 200, response.read()
        yield (message for message in read_messages(response) if message.kind == "notice")
