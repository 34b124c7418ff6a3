"""schemathesis on every operation. Left alone it would only ever meet 404s, so it is handed real ids."""

import random
from collections import defaultdict

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api.accounts.authenticator import Authenticator
from tests.api.accounts.signing_in import link_code, sign_in
from tests.api.notices.hearing import new_frontend, notices, players_of
from tests.support.api import Partija, example_partija
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.timing import CHEAP_PASSWORDS

EXAMPLES = 12
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


class Club:
    """Points generated cases at things that exist, as a caller who may use them."""

    def __init__(self, server, receiver):
        self.receiver = receiver
        self.server, self.admin, self.random = server, server.admin, random.Random(0)
        self.settled = example_partija(server)
        self.playing = Partija(server, self.settled.players)
        self.playing.play(until=lambda view: view["turn"] == 40)
        self.disputed = None

    def aim(self, case, *, plausible):
        """The caller. A `plausible` case also gets the values that chance would hardly hit."""
        path, roles = case.operation.path, case.operation.definition.raw["x-roles"]
        caller = self.random.choice([self.admin, self.playing.players[0], self.server.anonymous])
        if plausible:
            caller, case.query = self.admin, {}
            case.headers.clear()
        target, body = None, {}
        if path.startswith("/v1/players/"):
            caller = self.server.player()
            target = caller.id
            if plausible:
                self._furnish(case, caller)
        elif path.startswith(("/v1/notices", "/v1/webhooks")) or (path, case.method) == (
            "/v1/players",
            "GET",
        ):
            # This frontend has no players, so nothing is ever sent to a URL that the fuzzer makes up.
            caller, body = new_frontend(self.server), {"url": self.receiver.url}
            if "{id}" in path:
                target, body = caller.post("/v1/webhooks", body)["id"], {}
            if plausible and "{notice}" in path:
                Partija(self.server, players_of(caller))
                case.path_parameters["notice"] = notices(caller)[0]["id"]
        elif path == "/v1/sign-ins" and plausible:
            case.body = {"code": link_code(self.server.player())}
        elif path == "/v1/keys":
            body = {"expires_at": None}
        elif path.startswith("/v1/keys/"):
            target = self.server.staff("auditor").id
        elif path.startswith("/v1/disputes/"):
            opener, target = self._new_dispute()
            if path.endswith("/ruling"):
                body = {"outcome": "dismissed", "scores": None}
            elif plausible:
                caller = self.disputed.players[0] if "/remarks" in path else opener
            if plausible and path.endswith("{number}"):
                caller.post(f"/v1/disputes/{target}/remarks", {"text": "So"})
                case.path_parameters["number"] = 1
        elif path.startswith("/v1/payments"):
            body = {"from": "house", "to": self.settled.players[0].id, "currency": "EUR"}
            if "{id}" in path:
                target, body = self.admin.post("/v1/payments", body | {"amount": 1})["id"], {}
        elif path.endswith("/moves"):
            caller, view = self.playing.mover()
            target, body = view["id"], {"move": view["legal_moves"][0]}
            self._fill(case, {"turn": view["turn"]})
        elif "/seats" in path or path.endswith("/bots") or (case.method == "DELETE" and "partijas" in path):
            caller = self.server.player()
            target = Partija(self.server, [], opener=caller).id
        elif "{id}" in path:
            target = self.random.choice([self.settled, self.playing]).id
            body = {"deal": 1, "turn": None}
            if plausible:
                case.path_parameters.update(dict.fromkeys(case.path_parameters, 1))
        elif path in ("/v1/partijas", "/v1/players") and "admin" in roles:
            body = {"arranged": None, "stake": None} if "partijas" in path else {"external_id": None}
        if target and (plausible or self.random.random() < 0.8):
            case.path_parameters["id"] = target
        if plausible:
            self._fill(case, body)
        return caller

    def _furnish(self, case, player):
        """Gives the player what the operation is about."""
        path = case.operation.path
        if path.endswith("{device}"):
            case.path_parameters["device"] = player.items(f"/v1/players/{player.id}/devices")[0]["id"]
        elif path.endswith("{passkey}"):
            case.path_parameters["passkey"] = Authenticator().register(player).json()["id"]
        elif path.endswith("/passkeys"):
            case.body = {"credential": Authenticator().create(player)}
        elif path.endswith("/frontends"):
            sign_in(self.server.staff("frontend"), code=link_code(player), external_id=player.id)
            case.query = {"name": "frontend"}

    def _new_dispute(self):
        """At a table of its own, which a ruling may void."""
        if not self.disputed or self.disputed.view()["status"] == "void":
            self.disputed = Partija(self.server, self.settled.players)
            self.disputed.play(until=lambda view: view["scores"])
        arbiter = self.server.staff("arbiter")
        return arbiter, arbiter.post(f"{self.disputed.path}/disputes", {"deal": 1, "reason": "So"})["id"]

    def _fill(self, case, members):
        if isinstance(case.body, dict):
            case.body = case.body | members


def send(case, caller):
    case.headers.pop("Authorization", None)
    # A stream never ends, so only its head is read.
    if case.operation.path.endswith("/stream"):
        arguments = case.as_transport_kwargs(base_url=caller.server.url, headers=caller.headers)
        with requests.request(**arguments, stream=True, timeout=30) as response:
            if response.ok:
                response._content = b""
            return schemathesis.Response.from_requests(response, verify=True)
    return case.call(base_url=caller.server.url, headers=caller.headers, timeout=60)


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_answer_off_the_schema(start_server, receiver):
    server = start_server(timeouts=CHEAP_PASSWORDS, webhook_networks=LOOPBACK)
    club, statuses = Club(server, receiver), defaultdict(set)
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")

    def fuzz(operation, mode):
        @seed(0)
        @settings(
            max_examples=EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def attempt(case):
            succeeded = min(statuses[operation.label], default=400) < 300
            response = send(case, club.aim(case, plausible=mode.is_positive and not succeeded))
            case.validate_response(response, checks=CHECKS)
            statuses[operation.label].add(response.status_code)
            if response.status_code >= 400:
                described = operation.definition.raw["responses"][str(response.status_code)]
                assert response.json()["code"] in described["x-codes"]

        attempt()

    for result in schema.get_all_operations():
        fuzz(operation := result.ok(), GenerationMode.POSITIVE)
        # Only a value with a shape can be made to miss it.
        raw = operation.definition.raw
        if "requestBody" in raw or any(it["schema"] != {"type": "string"} for it in raw["parameters"]):
            fuzz(operation, GenerationMode.NEGATIVE)

    assert [label for label, seen in statuses.items() if min(seen) >= 300] == []
    assert {200, 400, 422} <= statuses["POST /v1/partijas/{id}/moves"]
    assert '"level":"error"' not in server.output()
