"""What to hammer: a request for each operation, and dearer ones where size matters."""

import json
from functools import cached_property, partial
from types import SimpleNamespace
from urllib.parse import urlencode

from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.terms import Stake
from tests.api.front.aims import Aim, Aims
from tests.api.statements.files import as_camt, as_csv, as_xlsx
from tests.api.statements.months import IBAN, close
from tests.bench.filling import fill
from tests.bench.hammering import Hammer, socket_frame
from tests.bench.sizes import size
from tests.support.api import Caller, Partija
from tests.support.clubs import Club
from tests.support.offline import OfflinePartija
from tests.support.seeding import store_by_command

DISPUTES, LONG_LIST, PARTIJAS, MEMBERS = size((500, 1000, 60, 100), (2, 3, 2, 4))
CAMT_ENTRIES, ROWS = size((4000, 5000), (4, 5))
VIEW = b"event: view"
_HANDSHAKE = (
    b"GET /v1/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
# The required members for which not just any value will do, and which the fuzzer's aims leave to chance.
_MEMBERS = {
    "login": "ona-hammers",
    "password": "ilgas ir painus 42",
    "roles": [],
    "role": "auditor",
    "deal": 1,
    "amount": 1,
    "bookings": [],
    **dict.fromkeys(["name", "reason", "text"], "So"),
}


def hammer_of(caller, method, path, body=b"", **query):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = [
        f"{method} {path}{'?' if query else ''}{urlencode(query)} HTTP/1.1",
        "Host: localhost",
        f"Content-Length: {len(body)}",
        *(f"{name}: {value}" for name, value in caller.headers.items()),
    ]
    until = (VIEW if "partijas" in path else b" 200 OK") if path.endswith("/stream") else None
    return Hammer("\r\n".join([*head, "", ""]).encode() + body, until)


class HeavyAims:
    """`every` gives, by name, what makes each hammer. A name's first word is its operation's id."""

    def __init__(self, server, measured, receiver):
        self.server, self.admin, self.receiver = server, server.admin, receiver
        self.measured, self.aims = measured, Aims(server, receiver)
        self.document = server.anonymous.get("/openapi.json")
        self.players = fill(server, PARTIJAS)
        for number in range(LONG_LIST):
            payment = {"from": "house", "to": self.players[0].id, "amount": 1, "currency": "EUR"}
            self.admin.post("/v1/payments", payment | {"reference": f"Payment {number}"})
            self.admin.post("/v1/partijas", {"visibility": "public"})
        self.disputed = self._disputed()
        server.sql("VACUUM ANALYZE")

    def every(self):
        plain = {
            operation["operationId"]: partial(self._plain, method.upper(), path, operation)
            for path, methods in self.document["paths"].items()
            for method, operation in methods.items()
        }
        return dict(sorted((plain | self._dearer()).items())) | {"bots": self._bots}

    def _plain(self, method, path, operation):
        aim = self.aims.aim_of(SimpleNamespace(label=f"{method} {path}", method=method, path=path))
        query = dict(aim.query)
        for parameter in operation["parameters"]:
            if parameter["name"] == "limit":
                query["limit"] = parameter["schema"]["maximum"]
        return hammer_of(aim.caller, method, path.format_map(aim.path), self._body(operation, aim), **query)

    def _body(self, operation, aim: Aim):
        if "requestBody" not in operation or isinstance(aim.body, bytes):
            return aim.body if "requestBody" in operation else b""
        name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        schema = self.document["components"]["schemas"][name]
        given = {name: it for name, it in aim.body.items() if name in schema["properties"]}
        given |= dict.fromkeys(given.keys() & {"url", "endpoint"}, f"{self.receiver.url}/hammered")
        return {name: _MEMBERS[name] for name in schema.get("required", ()) if name not in given} | given

    def _disputed(self):
        seated = [player.id for player in self.players[:4]]
        partija = OfflinePartija(10**6, players=seated, stake=Stake(1, "EUR"), visibility="public").play()
        for _ in range(DISPUTES):
            partija.do(OpenDispute(seated[0], 1, None, "Neteisinga. " * 160))
            dispute = partija.state.disputes[-1].opened.dispute
            partija.do(Rule(dispute, "admin", "dismissed", None, "Teisinga. " * 190))
        return store_by_command(self.server, partija)

    @cached_property
    def _club(self):
        club = Club(self.server)
        for number in range(MEMBERS):
            club.pay(club.member(f"Narys {number}"), "house", 1 + number)
        return club, f"/v1/statements/{close(club)['id']}"

    def _dearer(self):
        player, nobody, disputed = self.players[0], self.server.anonymous, f"/v1/partijas/{self.disputed}"

        def get(caller, path, **query):
            return partial(hammer_of, caller, "GET", path, **query)

        def statement(**query):
            return hammer_of(self._club[0].owner, "GET", self._club[1], **query)

        def bank_statement(write, count):
            rows = [("2026-01-05", f"{1 + row}.48", f"Narys {row}", IBAN, "Kingas") for row in range(count)]
            return hammer_of(
                self._club[0].owner, "POST", f"{self._club[0].path}/bank-statements", write(rows)
            )

        def socket(until, **message):
            frames = [{"type": "hello", "token": player.token}, message | {"partija": self.disputed}]
            return Hammer(b"".join(socket_frame(json.dumps(it).encode()) for it in frames), until, _HANDSHAKE)

        def wrong_token():
            return Hammer(hammer_of(Caller(self.server, "wrong"), "GET", disputed).request, refused_with=401)

        def ruling():
            dispute = self.admin.post(f"{disputed}/disputes", {"deal": 2, "reason": "So"})["id"]
            body = {"outcome": "dismissed", "reason": "So"}
            return hammer_of(self.admin, "POST", f"/v1/disputes/{dispute}/ruling", body)

        with_disputes = {
            "audit_one_partija": get(player, f"{disputed}/audit"),
            "get_frame": get(player, f"{disputed}/replay/300"),
            "get_record": get(player, f"{disputed}/record"),
            "get_view": get(player, disputed),
            "list_disputes": get(player, "/v1/disputes", partija=self.disputed, limit=1000),
            "list_events": get(player, f"{disputed}/events", after=1000, limit=1000),
            "list_frames": get(player, f"{disputed}/replay", limit=1000),
            "rule_on_dispute": ruling,
            "stream_events": get(player, f"{disputed}/stream"),
        }
        return {f"{name} with {DISPUTES} disputes": it for name, it in with_disputes.items()} | {
            "docs": get(nobody, "/docs"),
            "download_data of a busy player": get(player, f"/v1/players/{player.id}/data"),
            "get_luck over 30 partijas": get(player, f"/v1/players/{player.id}/luck"),
            "get_record without a token": get(nobody, f"{disputed}/record"),
            "get_statement of a large club": statement,
            "get_statement as XLSX": partial(statement, format="xlsx"),
            "get_view with a wrong token": wrong_token,
            "list_frames without a token": get(nobody, f"{disputed}/replay", limit=1000),
            "list_ledger_entries as CSV": get(self.admin, "/v1/ledger/entries", format="csv"),
            "list_ledger_entries as a journal": get(self.admin, "/v1/ledger/entries", format="hledger"),
            "list_partijas without a token": get(nobody, "/v1/partijas", limit=1000),
            "openapi": get(nobody, "/openapi.json"),
            "page": get(nobody, "/"),
            "preview_bank_statement as camt.053": partial(bank_statement, as_camt, CAMT_ENTRIES),
            "preview_bank_statement as CSV": partial(bank_statement, as_csv, ROWS),
            "preview_bank_statement as XLSX": partial(bank_statement, as_xlsx, ROWS),
            "socket": partial(socket, b'"type":"view"', type="follow"),
        }

    def _bots(self):
        """It comes last, since its tables play on. The hammer only watches one of them."""
        opener = self.server.player().on(self.measured)
        tables = [Partija(self.measured, [], opener=opener, bots=4) for _ in range(30)]
        return hammer_of(opener, "GET", tables[0].path)
