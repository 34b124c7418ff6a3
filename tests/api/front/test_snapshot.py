import json

import pytest

from tests.api.front.compatibility import breaking_changes
from tests.api.front.snapshot import promised, refresh, without_prose

pytestmark = pytest.mark.slow


def test_the_schema_breaks_nothing_that_was_promised(document):
    assert breaking_changes(promised(), document) == []


def test_the_snapshot_has_every_addition(document):
    assert without_prose(document) == promised(), "run `python -m tests.api.front.snapshot`"


def changed(change):
    document = promised()
    change(document["components"]["schemas"], document["paths"])
    return document


def member(schemas, path):
    name, _, field = path.partition(".")
    return schemas[name]["properties"][field]


NEW_QUERY = {"name": "q", "in": "query", "schema": {"type": "string"}}
BREAKING = {
    "GET /v1/me is gone": lambda s, p: p.pop("/v1/me"),
    "GET /v1/me: operationId has changed": lambda s, p: p["/v1/me"]["get"].update(operationId="whoami"),
    "GET /v1/me admits fewer callers": lambda s, p: p["/v1/me"]["get"]["x-roles"].pop(),
    "GET /v1/me.query q is now required": lambda s, p: p["/v1/me"]["get"]["parameters"].append(
        NEW_QUERY | {"required": True}
    ),
    "GET /v1/leaderboard.query before is gone": lambda s, p: p["/v1/leaderboard"]["get"]["parameters"].pop(),
    "POST /v1/players 200 is gone": lambda s, p: p["/v1/players"]["post"]["responses"].pop("200"),
    "the code malformed is gone": lambda s, p: p["/v1/me"]["get"]["responses"]["400"]["x-codes"].clear(),
    "View.turn is gone": lambda s, p: s["View"]["properties"].pop("turn"),
    "View.turn may now be missing": lambda s, p: s["View"]["required"].remove("turn"),
    "View.turn: type has changed": lambda s, p: member(s, "View.turn").update(type="string"),
    "View.rules: $ref has changed": lambda s, p: member(s, "View.rules").update(
        member(s, "NewPartija.rules")
    ),
    "Me.name may now be null": lambda s, p: s["Me"]["properties"].update(name=member(s, "Player.name")),
    "Charge.points is gone": lambda s, p: s["Charge"]["properties"].pop("points"),
    "PassedData.false_pass is gone": lambda s, p: s["PassedData"]["properties"].pop("false_pass"),
    "Move has lost the option": lambda s, p: s["Move"]["oneOf"].pop(),
    "Phase has lost values": lambda s, p: s["Phase"]["enum"].pop(),
    "View.totals: minItems has changed": lambda s, p: member(s, "View.totals").update(minItems=3),
    "NewSeat.entropy is now required": lambda s, p: s["NewSeat"].update(required=["entropy"]),
    "NewSeat.invite no longer takes null": lambda s, p: s["NewSeat"]["properties"].update(
        invite={"type": "string"}
    ),
    "NewPlayer.name: maxLength has changed": lambda s, p: member(s, "NewPlayer.name").update(maxLength=59),
}
ADDITIONS = {
    "a route": lambda s, p: p.update({"/v1/you": p["/v1/me"]}),
    "a parameter": lambda s, p: p["/v1/me"]["get"]["parameters"].append(NEW_QUERY),
    "a member of a response": lambda s, p: (
        s["Me"]["properties"].update(age={}),
        s["Me"]["required"].append("age"),
    ),
    "a member of a request": lambda s, p: s["NewSeat"]["properties"].update(hat={}),
    "an enum value": lambda s, p: s["Phase"]["enum"].append("bid"),
    "a type of event": lambda s, p: s["Event"]["oneOf"].append({"$ref": "#/components/schemas/Me"}),
    "a looser limit": lambda s, p: member(s, "NewPlayer.name").update(maxLength=61),
}


@pytest.fixture
def copy(tmp_path):
    refresh(promised(), path := tmp_path / "snapshot.json")
    return path


@pytest.mark.parametrize("complaint", BREAKING)
def test_a_breaking_change_is_named_and_cannot_be_refreshed_away(copy, complaint):
    before = copy.read_text()
    with pytest.raises(SystemExit) as refused:
        refresh(changed(BREAKING[complaint]), copy)
    assert complaint in str(refused.value)
    assert copy.read_text() == before


@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_addition_gets_into_the_snapshot(copy, addition):
    document = changed(ADDITIONS[addition])
    refresh(document, copy)
    assert json.loads(copy.read_text()) == document != promised()
