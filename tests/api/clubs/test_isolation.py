"""Every route of the schema, tried on one club's things by the officers and the frontend of another."""

import re
from itertools import product

import pytest

from tests.support.api import EURO_CENT, Caller, Partija
from tests.support.clubs import EXAMPLE_ROWS, Club

REASON = {"reason": "Why not"}
# What a path that begins so names with `{id}`. The server's own keys are not a club's.
OWNED = ("clubs", "partijas", "disputes", "payments", "sheets", "statements")
NOT_OWNED = ("players", "keys", "webhooks")


class Scene:
    """A club with something of every kind."""

    def __init__(self, server):
        self.club = club = Club(server, ["Aldona", "Bronius", "Cecilija", "Donatas"], name="Slaptas klubas")
        self.member = club.members[1].id
        finished = club.played(visibility="public")
        waiting = Partija(server, [club.owner], club=club.id, visibility="public", stake=EURO_CENT)
        playing = Partija(server, club.members, club=club.id, visibility="public")
        sheet = club.sheet()
        self.table_invite = waiting.invite
        self.things = {
            "clubs": [club.id],
            "partijas": [finished.id, waiting.id, playing.id],
            "sheets": [sheet.rpartition("/")[2]],
            "payments": [club.pay(club.owner, "house", 5)["id"]],
            "disputes": [
                club.owner.post(f"{path}/disputes", {"deal": 1} | REASON)["id"]
                for path in (finished.path, sheet)
            ],
        }
        season = club.owner.post(f"{club.path}/seasons", self.body("NewSeason"))["id"]
        key = club.owner.post(f"{club.path}/keys", {"name": "chat"})["id"]
        club.owner.put(f"{club.path}/bank-account", self.body("NewBankAccount"))
        statement = club.owner.post(f"{club.path}/statements", {})
        self.things["statements"] = [statement["id"]]
        reference = statement["transfers"][0]["reference"]
        self.parameters = {"player": self.member, "season": season, "key_id": key, "reference": reference}

    def body(self, schema):
        """A body that is well formed, so that the answer comes from the policy."""
        club = self.club
        return {
            "MoveRequest": {"turn": 0, "move": {"type": "cut", "at": 9}},
            "NewAcceptance": {"arbiter": self.member},
            "NewBankAccount": {"iban": "LT121000011101001000", "name": "Klubas"},
            "NewBankBookings": {"bookings": []},
            "NewCorrection": {"scores": EXAMPLE_ROWS} | REASON,
            "NewDispute": {"deal": 1} | REASON,
            "NewMember": {"name": "Spy"},
            "NewName": {"name": "Ours"},
            "NewPartija": {"club": club.id},
            "NewPayment": {
                "from": self.member,
                "to": "house",
                "amount": 1,
                "currency": "EUR",
                "club": club.id,
            },
            "NewRemark": {"text": "Why not"},
            "NewReversal": REASON,
            "NewRoles": {"roles": ["owner"]},
            "NewRuling": {"outcome": "void"} | REASON,
            "NewSeason": {"name": "Ruduo", "since": "2026-09-01", "before": "2026-12-01"},
            "NewSeat": {"invite": self.table_invite},
            "NewSheet": club.sheet_body(),
            "NewSheetDispute": {"deal": 1} | REASON,
            "NewVoid": REASON,
        }.get(schema, {})

    def marks(self):
        return [self.club.invite, "Slaptas", "LT1210", *(id for ids in self.things.values() for id in ids)]

    def requests(self, path, operation):
        """The ways in which this route can name something of the club's: a path, a query and a body."""
        content = operation.get("requestBody", {}).get("content", {})
        body = b"date,amount\n" if content else None
        if "application/json" in content:
            body = self.body(content["application/json"]["schema"]["$ref"].rpartition("/")[2])
        if found := re.match(r"/v1/([\w-]+)/\{id\}", path):
            assert found[1] in OWNED + NOT_OWNED, f"Say whether {path} names something of a club's"
            for id in self.things[found[1]] if found[1] in OWNED else ():
                values = self.parameters | {"id": id}
                yield (
                    re.sub(r"\{(\w+)\}", lambda name, values=values: str(values.get(name[1], 1)), path),
                    {},
                    body,
                )
        elif "club" in [it["name"] for it in operation["parameters"]]:
            query = {
                it["name"]: 1 for it in operation["parameters"] if it["required"] and it["in"] == "query"
            }
            url = path.format(payer=self.member, payee=self.club.owner.id, currency="EUR")
            yield url, query | {"club": self.club.id}, body
        elif isinstance(body, dict) and "club" in body:
            yield path, {}, body


@pytest.fixture(scope="module")
def scene(server):
    return Scene(server)


@pytest.fixture(scope="module")
def outsiders(server):
    other = Club(server, "WX", X=["treasurer", "arbiter", "auditor"])
    frontend = Caller(server, other.owner.post(f"{other.path}/keys", {"name": "chat"})["token"])
    return {"player": other.members, "frontend": [frontend]}


@pytest.fixture(scope="module")
def operations(server):
    paths = server.anonymous.get("/openapi.json")["paths"]
    return [(method.upper(), path, it) for path, methods in paths.items() for method, it in methods.items()]


def test_to_another_clubs_officers_every_route_says_that_there_is_no_such_thing(
    server, scene, outsiders, operations
):
    streams = "SELECT sum(seq) FROM streams WHERE id = %(club)s OR club = %(club)s"
    before, tried = server.sql(streams, {"club": scene.club.id}), set()
    for method, path, operation in operations:
        callers = [caller for role in outsiders.keys() & operation["x-roles"] for caller in outsiders[role]]
        for caller, (url, query, body) in product(callers, scene.requests(path, operation)):
            answer = caller.send(method, url, body, **query)
            # A club's frontend is turned away from some routes whatever they name.
            confined = answer.status_code == 403 and "reaches only the club" in answer.text
            assert answer.status_code == 404 or confined, f"{method} {path}: {answer.text}"
            assert not [mark for mark in scene.marks() if mark in answer.text]
            tried.add((method, path))
    assert len(tried) > 55
    assert server.sql(streams, {"club": scene.club.id}) == before


def test_the_same_requests_find_the_things_for_the_clubs_own_owner(scene, operations):
    """Otherwise the walk above could pass on wrong paths."""
    for method, path, operation in operations:
        if method == "GET" and not path.endswith(("/stream", "/analysis", "/screening")):
            found = [
                scene.club.owner.send(method, url, **query)
                for url, query, _ in scene.requests(path, operation)
            ]
            assert not found or any(answer.is_success for answer in found), path


def test_no_list_outside_the_club_mentions_it(server, scene, outsiders, operations):
    server.caught_up()
    filters = {
        "player": scene.member,
        "partija": scene.things["partijas"][0],
        "id": scene.things["partijas"][0],
    }
    for method, path, operation in operations:
        if (
            method != "GET"
            or path.endswith("/stream")
            or not re.fullmatch(r"/v1/(players/\{id\})?[^{]*", path)
        ):
            continue
        queries = [
            {it["name"]: filters[it["name"]]}
            for it in operation["parameters"]
            if it["in"] == "query" and it["name"] in filters
        ]
        for caller, query in product(
            [server.anonymous, *outsiders["player"], *outsiders["frontend"]], [{}, *queries]
        ):
            answer = caller.send("GET", path.format(id=scene.member), **query)
            assert not [mark for mark in scene.marks() if mark in answer.text], (path, query)
