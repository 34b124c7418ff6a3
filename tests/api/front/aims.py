"""Pointing generated cases at things that exist, as a caller who may use them."""

import random
from dataclasses import dataclass, field

from kingas_domain.proof.signatures import DeviceKey
from tests.api.accounts.authenticator import Authenticator
from tests.api.accounts.signing_in import link_code, sign_in
from tests.api.notices.hearing import new_frontend, notices, players_of
from tests.api.statements.files import as_csv
from tests.api.statements.months import IBAN, close
from tests.support.api import Caller, Partija, example_partija
from tests.support.clubs import EXAMPLE_ROWS, Club
from tests.support.pushing import PushService

REASON = {"reason": "So"}
SEASON = {"name": "Ruduo", "since": "2026-09-01", "before": "2026-12-01"}
BANK_ACCOUNT = {"iban": IBAN, "name": "Ona"}
BANK_FILE = as_csv([("2026-01-05", "0.48", "B", IBAN, "Kingas")])


@dataclass
class Aim:
    """What a case needs in order to succeed. A `body` that is a dict is laid over the generated one."""

    caller: Caller
    path: dict = field(default_factory=dict)
    body: dict | bytes = field(default_factory=dict)
    query: dict = field(default_factory=dict)


class Aims:
    """A method named after a path's first part makes what its operations use up, and gives their `Aim`.

    It is told the method and the path's last part, as in "POST ruling".
    """

    def __init__(self, server, receiver):
        self.server, self.receiver, self.admin = server, receiver, server.admin
        self.random, self.made = random.Random(0), {}
        self.settled = example_partija(server)
        self.playing = Partija(server, self.settled.players)
        self.playing.play(until=lambda view: view["turn"] == 40)
        self.club = Club(server)
        self.frontend = new_frontend(server)
        Partija(server, players_of(self.frontend))

    def take(self, case, *, plausible):
        """Gives the caller. A `plausible` case gets all of its aim, and any other a random part."""
        aim = self.aim_of(case.operation)

        def some(values, chance):
            return {name: it for name, it in values.items() if plausible or self.random.random() < chance}

        if plausible:
            case.query = dict(aim.query)
            case.headers.clear()
        elif "club" in case.query and self.random.random() < 0.8:
            case.query["club"] = self.club.id
        case.path_parameters.update(some({name: aim.path[name] for name in case.path_parameters}, 0.8))
        if isinstance(aim.body, bytes):
            case.body = aim.body if plausible else case.body
        elif isinstance(case.body, dict):
            case.body = case.body | some(aim.body, 0.6)
            # The server calls any public address that it is given, so chance may choose only the URL's end.
            for member in ("url", "endpoint"):
                if isinstance(case.body.get(member), str):
                    case.body[member] = f"{self.receiver.url}/{case.body[member]}"
        if plausible or self.random.random() < 0.7:
            return aim.caller
        if case.operation.path == "/v1/me/key":
            return self.server.anonymous
        return self.random.choice([self.admin, self.playing.players[0], self.server.anonymous])

    def use_up(self, operation):
        """Making things is most of the cost, so an aim serves until a case has changed something."""
        del self.made[operation.label]

    def aim_of(self, operation):
        if operation.label not in self.made:
            parts = operation.path.removeprefix("/v1").split("/")
            make = getattr(self, "_" + parts[1].replace("-", "_"), lambda what: Aim(self.admin))
            self.made[operation.label] = make(f"{operation.method.upper()} {parts[-1]}")
        return self.made[operation.label]

    def _clubs(self, what):
        club, owner = self.club, self.club.owner
        path = {"id": club.id}
        if what in ("PUT {player}", "DELETE {player}", "PUT suspension", "DELETE suspension"):
            path["player"] = club.member().id
        elif what == "DELETE {season}":
            path["id"] = (club := Club(self.server, "A")).id
            path["season"], owner = club.owner.post(f"{club.path}/seasons", SEASON)["id"], club.owner
        elif what == "DELETE {key_id}":
            path["id"], owner = (club := Club(self.server, "A")).id, club.owner
            path["key_id"] = owner.post(f"{club.path}/keys", {"name": "chat"})["id"]
        elif what in ("POST invite", "PUT settings"):
            path["id"], owner = (club := Club(self.server, "A")).id, club.owner
        bodies = {
            "POST clubs": {"name": "Kingas", "time_zone": "Europe/Vilnius", "currency": "EUR"},
            "PUT bank-account": BANK_ACCOUNT,
            "POST bank-statements": BANK_FILE,
            "POST first-rows": BANK_FILE,
            "POST members": {"name": "Guest", "invite": None},
            "POST seasons": SEASON,
            "POST sheets": self.club.sheet_body(totals=None, scores=EXAMPLE_ROWS, rules={}),
            "POST statements": {"before": None},
        }
        return Aim(owner, path, bodies.get(what, {}))

    def _disputes(self, what):
        if what == "GET disputes":
            return Aim(self.admin)
        if what == "POST acceptances":
            opener, arbiter = self.club.members[1], self.club.member("R", "arbiter")
            dispute = opener.post(f"{self.club.sheet()}/disputes", {"deal": 1} | REASON)["id"]
            return Aim(opener, {"id": dispute}, {"arbiter": arbiter.id})
        # At a table of its own, which a ruling may void.
        partija = Partija(self.server, self.settled.players).seed_play(until=lambda state: state.scores)
        opener = partija.players[0]
        dispute = opener.post(f"{partija.path}/disputes", {"deal": 1} | REASON)["id"]
        path = {"id": dispute, "number": 1}
        if what == "POST ruling":
            return Aim(self.admin, path, {"outcome": "dismissed", "scores": None})
        opener.post(f"/v1/disputes/{dispute}/remarks", {"text": "So"})
        return Aim(opener, path)

    def _me(self, what):
        # A token that has been bound to a key is good for nothing else here.
        return Aim(self.server.player(), body={"key": DeviceKey(bytes(32)).public})

    def _inbox(self, what):
        return Aim(self.playing.players[0], body={"cursor": "1"})

    def _keys(self, what):
        return Aim(self.admin, {"id": self.server.staff("auditor").id}, {"expires_at": None})

    def _ledger(self, what):
        payer, payee = self.settled.players[1], self.settled.players[0]
        queries = {"GET inclusion": {"number": 1, "size": 1}, "GET consistency": {"from": 1, "size": 1}}
        path = {"payer": payer.id, "payee": payee.id, "currency": "EUR"}
        return Aim(self.admin, path, query=queries.get(what, {}))

    def _notices(self, what):
        return Aim(self.frontend)

    def _partijas(self, what):
        players, path = self.settled.players, {"number": 1, "turn": 1, "seat": 0}
        caller, body = self.admin, {}
        if what == "POST partijas":
            return Aim(caller, body={"arranged": None, "stake": None, "club": None})
        if what == "POST moves":
            partija, (caller, view) = self.playing, self.playing.mover()
            body = {"move": view["legal_moves"][0], "turn": view["turn"]}
        elif what in ("POST seats", "POST bots", "DELETE {seat}", "DELETE {id}", "GET invitation"):
            caller = self.server.player()
            partija = Partija(self.server, [caller] if what == "DELETE {seat}" else [], opener=caller)
        elif what.endswith((" away", " ending", " rematch")):
            players = [self.server.player(name) for name in "ABCD"]
            partija, caller = Partija(self.server, players), players[0]
            if what == "POST rematch":
                self.admin.post(f"{partija.path}/ending")
        elif what == "GET analysis":
            # The last deal of penalties has no tricks to solve.
            partija, path["number"] = self.settled, 8
        else:
            partija = self.random.choice([self.settled, self.playing])
            body = {"deal": 1, "turn": None} if what == "POST disputes" else {}
        return Aim(caller, path | {"id": partija.id}, body)

    def _payments(self, what):
        payer, payee, *_ = self.settled.players
        body = {"from": payer.id, "to": payee.id, "currency": "EUR", "club": None}
        if what.endswith(" payments"):
            return Aim(self.admin, body=body | {"paid_on": None})
        path = {"id": self.admin.post("/v1/payments", body | {"amount": 1})["id"]}
        if what == "POST confirmation":
            return Aim(payee, path, {"signed": None})
        if what == "POST restoration":
            payee.post(f"/v1/payments/{path['id']}/confirmation")
            self.admin.post(f"/v1/payments/{path['id']}/reversal", REASON)
            return Aim(payer, path)
        return Aim(self.admin, path)

    def _players(self, what):
        if what == "GET players":
            return Aim(self.frontend)
        if what == "POST players":
            return Aim(self.admin, body={"external_id": None})
        player = self.server.player()
        aim = Aim(player, {"id": player.id})
        if what == "DELETE {device}":
            aim.path["device"] = player.items(f"/v1/players/{player.id}/devices")[0]["id"]
        elif what == "DELETE {passkey}":
            aim.path["passkey"] = Authenticator().register(player).json()["id"]
        elif what == "POST passkeys":
            aim.body = {"credential": Authenticator().create(player)}
        elif what == "PUT bank-account":
            aim.body = BANK_ACCOUNT
        elif what in ("POST push-subscriptions", "DELETE {subscription}"):
            with PushService() as service:
                aim.body = {"endpoint": "fuzzed", "keys": service.subscription["keys"]}
            own = aim.body | {"endpoint": self.receiver.url}
            aim.path["subscription"] = player.post(f"/v1/players/{player.id}/push-subscriptions", own)["id"]
        elif what in ("PUT frontends", "DELETE frontends"):
            sign_in(self.server.staff("frontend"), code=link_code(player), external_id=player.id)
            aim.query, aim.body = {"name": "frontend"}, {"allow": []}
        return aim

    def _sheets(self, what):
        sheet = self.club.sheet(confirmed=what not in ("POST confirmations", "POST refusals")).rpartition(
            "/"
        )[2]
        bodies = {
            "POST confirmations": {"player": None, "version": None},
            "POST corrections": {"scores": [[-3, -2, -2, -1], *EXAMPLE_ROWS[1:]], "totals": None},
            "POST disputes": {"deal": 1},
        }
        if what == "POST refusals":
            return Aim(self.club.members[1], {"id": sheet}, {"version": None})
        caller = self.admin if what == "POST void" else self.club.owner
        return Aim(caller, {"id": sheet}, bodies.get(what, {}))

    def _sign_ins(self, what):
        others = dict.fromkeys(["external_id", "login", "passkey", "password"])
        return Aim(self.admin, body=others | {"code": link_code(self.server.player())})

    def _statements(self, what):
        self.club.pay("house", self.club.owner, 1)
        statement = close(self.club)
        members = {member.id: member for member in self.club.members}
        transfer = next(it for it in statement["transfers"] if it["from"] in members)
        caller = members[transfer["from"]] if what == "POST report" else self.club.owner
        return Aim(caller, {"id": statement["id"], "reference": transfer["reference"]}, {"paid_on": None})

    def _webhooks(self, what):
        self.server.sql("DELETE FROM webhooks WHERE starts_with(url, %s)", [self.receiver.url])
        webhook = self.frontend.post("/v1/webhooks", {"url": self.receiver.url})["id"]
        path = {"id": webhook, "notice": notices(self.frontend)[0]["id"]}
        return Aim(self.frontend, path, {"url": "fuzzed"} if what == "POST webhooks" else {})
