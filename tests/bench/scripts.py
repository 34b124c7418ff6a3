"""Whole partijas worked out in advance, so that the load generator does nothing but send and receive."""

import random
from dataclasses import dataclass

import msgspec

from kingas_domain.events import Secret
from kingas_domain.games.legality import legal_moves
from kingas_domain.partija.commands import MakeMove
from kingas_domain.partija.decide import decide
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.evolve import fold
from kingas_domain.proof.signatures import DeviceKey, move_act
from tests.support.api import Caller, Partija


@dataclass
class Move:
    request: bytes
    seat: int
    last_seq: int
    body: bytes
    command: MakeMove


@dataclass
class Script:
    partija: str
    tokens: list[str]
    first_seq: int
    moves: list[Move]
    players: tuple[str, ...] = ()
    # With a key, each move is signed as it is sent, since it covers the hash in the answer before it.
    key: DeviceKey | None = None
    seen: str = ""

    def signed_request(self, move):
        turn, chosen = move.command.turn, move.command.move
        signed = self.key.sign_act(self.partija, self.seen, move_act(move.seat, turn, chosen))
        body = msgspec.json.encode({"turn": turn, "move": chosen, "signed": signed})
        return http_request("POST", f"/v1/partijas/{self.partija}/moves", self.tokens[move.seat], body)


def http_request(method, path, token, body=b""):
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    if body:
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
    return f"{head}\r\n".encode() + body


def script_from(state, seq, partija, tokens, most_moves=None):
    """Random legal moves from a state to the end of the partija."""
    script, choose = Script(partija, tokens, seq, [], tuple(state.players)), random.Random(partija).choice
    while (deal := state.in_play) and len(script.moves) != most_moves:
        command = MakeMove(state.turn, deal.to_move, choose(legal_moves(deal)))
        decision = decide(state, command, seq, state.turn_began)
        state, seq = decision.state, decision.seq
        body = msgspec.json.encode({"turn": command.turn, "move": command.move})
        request = http_request("POST", f"/v1/partijas/{partija}/moves", tokens[command.seat], body)
        script.moves.append(Move(request, command.seat, seq, body, command))
    return script


def signing(server, scripts):
    """Bind the players' tokens to a key for each table."""
    for script in scripts:
        script.key = DeviceKey(random.randbytes(32))
        for token in script.tokens:
            Caller(server, token).put("/v1/me/key", {"key": script.key.public})
        # The node has forgotten the bound tokens, and must not look them up while it is timed.
        script.seen, *_ = [
            Caller(server, it).get(f"/v1/partijas/{script.partija}")["hash"] for it in script.tokens
        ]
    return scripts


def open_tables(server, count, most_moves=None, *, frontend=None, **terms):
    """Shuffled partijas of new players. The cards are read from the database, as no client could."""
    tokens = {}
    for _ in range(count):
        made = [(frontend or server.admin).post("/v1/players", {"name": name}) for name in "ABCD"]
        partija = Partija(server, [Caller(server, it["token"], it["id"]) for it in made], **terms)
        tokens[partija.id] = [player.token for player in partija.players]
    rows = server.sql(
        """
        SELECT stream, body, (
            SELECT '[' || string_agg(envelope(hash, body), ',' ORDER BY seq) || ']' FROM events WHERE stream = s.stream
        ) FROM secrets s WHERE seq = 1 AND stream = ANY(%s)
        """,
        [list(tokens)],
    )
    scripts = []
    for partija, secret, events in rows:
        log = msgspec.json.decode(events, type=list[PartijaEnvelope])
        state = fold(log, msgspec.json.decode(secret, type=Secret))
        scripts.append(script_from(state, len(log), partija, tokens[partija], most_moves))
    return scripts
