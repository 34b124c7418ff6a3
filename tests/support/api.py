"""Callers and partijas over HTTP."""

import random

from tests.support.cases import EXAMPLE_ARRANGED, EXAMPLE_MOVES
from tests.support.seeding import seed_moves, seed_random_play

EURO_CENT = {"per_point": 1, "currency": "EUR"}


def refusal(response):
    """The status and code of an answer that must be a problem."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]


class Caller:
    """`send` gives the response as it is. The other methods insist on success, and give its JSON."""

    def __init__(self, server, token=None, id=None):
        self.server, self.token, self.id = server, token, id
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def on(self, server):
        """The same caller at another node."""
        return Caller(server, self.token, self.id)

    def send(self, method, path, body=None, *, key=None, headers=None, **query):
        headers = self.headers | ({"Idempotency-Key": key} if key else {}) | (headers or {})
        content = {"content": body} if isinstance(body, bytes) else {"json": body}
        return self.server.http.request(method, path, headers=headers, params=query or None, **content)

    def _succeed(self, *arguments, **keywords):
        response = self.send(*arguments, **keywords)
        assert response.is_success, f"{response.status_code} {response.text}"
        return response.json() if response.content else None

    def get(self, path, **query):
        return self._succeed("GET", path, **query)

    def post(self, path, body=None, **keywords):
        return self._succeed("POST", path, body, **keywords)

    def put(self, path, body=None, **keywords):
        return self._succeed("PUT", path, body, **keywords)

    def delete(self, path, **query):
        return self._succeed("DELETE", path, **query)

    def items(self, path, **query):
        """Every item of a list."""
        items, query = [], {"limit": 1000} | query
        while True:
            page = self.get(path, **query)
            items += page["items"]
            if page["next"] is None:
                return items
            query["after"] = page["next"]


class Partija:
    """Opened with `terms` as the body, and the players seated in order: by default four new ones."""

    def __init__(self, server, players=None, *, opener=None, bots=0, **terms):
        self.server = server
        self.players = [server.player(name) for name in "ABCD"[: 4 - bots]] if players is None else players
        self.opener = opener or (server.admin if "arranged" in terms or not self.players else self.players[0])
        opened = self.opener.post("/v1/partijas", terms)
        self.id, self.invite = opened["id"], opened["invite"]
        self.path = f"/v1/partijas/{self.id}"
        for seat, player in enumerate(self.players):
            player.post(f"{self.path}/seats", {"invite": self.invite, "entropy": f"seat-{seat}"})
        for _ in range(bots):
            self.opener.post(f"{self.path}/bots")

    def view(self, seat=None):
        """A seat's view, or the opener's."""
        return (self.opener if seat is None else self.players[seat]).get(self.path)

    def mover(self):
        """The player to move, and their view."""
        seat = self.view()["to_move"]
        return self.players[seat], self.view(seat)

    def leave(self, seat):
        """The seat goes away. Gives its view."""
        return self.players[seat]._succeed("PUT", f"{self.path}/seats/{seat}/away")

    def vote(self, *seats):
        """These seats vote to end the partija."""
        for seat in seats:
            self.players[seat].post(f"{self.path}/ending")

    def seed_moves(self, moves):
        """As `play_moves`, but written straight to the store: for moves that only set the scene."""
        seed_moves(self.server, self.id, moves)
        return self

    def seed_play(self, until=lambda state: False, seed=0):
        """As `play`, but written straight to the store. `until` is given the domain's state."""
        seed_random_play(self.server, self.id, until, seed)
        return self

    def play_moves(self, moves):
        """Make the given moves, each by the seat whose turn it is. Gives the last view."""
        view = self.view()
        for move in moves:
            body = {"turn": view["turn"], "move": move}
            view = self.players[view["to_move"]].post(f"{self.path}/moves", body)["view"]
        return view

    def play(self, until=lambda view: False, seed=0):
        """Make random legal moves for the players until the end, or until a view pleases `until`."""
        choose, view = random.Random(seed).choice, self.view()
        while view["status"] == "playing" and not until(view):
            if view["to_move"] >= len(self.players):
                view = self.view()
            elif not view["legal_moves"]:
                view = self.view(view["to_move"])
            else:
                body = {"turn": view["turn"], "move": choose(view["legal_moves"])}
                view = self.players[view["you"]].post(f"{self.path}/moves", body)["view"]
        return view


def example_partija(server, players=None, *, moves=None, over_http=False, **terms):
    """The example, arranged, at a cent a point; played to its end, or for so many moves."""
    partija = Partija(server, players, **{"arranged": EXAMPLE_ARRANGED, "stake": EURO_CENT} | terms)
    if moves != 0:
        (partija.play_moves if over_http else partija.seed_moves)(EXAMPLE_MOVES[:moves])
    return partija
