"""The entries that a stream's events call for, worked out afresh from scores and stakes."""

from collections.abc import Iterator, Sequence
from typing import Any

Json = dict[str, Any]


def due_for_partija(events: Sequence[Json]) -> Iterator[Json]:
    """The events have been verified. The amounts that they state are not used even so."""
    terms = events[0]["data"]
    if terms["stake"] is None:
        return
    common = {"partija": events[0]["stream"], "currency": terms["stake"]["currency"]}
    common |= {"shuffle": terms["shuffle"], "paid_on": None}
    players: dict[int, str] = {}
    scores: dict[int, list[int]] = {}
    standing: list[tuple[str, int]] = []
    revision = 0
    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "seat_taken":
            players[data["seat"]] = data["player"]
        if kind in ("deal_scored", "dispute_ruled") and data["scores"] is not None:
            scores[data["deal"]] = data["scores"]
        if kind == "dispute_ruled":
            yield common | _entry(event, "memo", [])
        if kind in ("partija_settled", "partija_voided") and standing:
            yield common | _entry(event, "reversal", [(who, -amount) for who, amount in standing], revision)
            standing = []
        # A partija that ended before any deal was scored moves no money.
        if kind == "partija_settled" and scores:
            totals = [sum(deal[seat] for deal in scores.values()) for seat in range(4)]
            # The sum of one's differences from the other three.
            results = [4 * total - sum(totals) for total in totals]
            standing = [(players[seat], results[seat] * terms["stake"]["per_point"]) for seat in range(4)]
            revision += 1
            yield common | _entry(event, "settlement", standing, revision)


def due_for_sheet(events: Sequence[Json]) -> Iterator[Json]:
    """The events have been decided again, so their totals are right. Their amounts are not used."""
    terms = events[0]["data"]
    if terms["stake"] is None:
        return
    common = {
        "partija": events[0]["stream"],
        "currency": terms["stake"]["currency"],
        "shuffle": None,
        "paid_on": None,
    }
    standing: list[tuple[str, int]] = []
    revision = 0
    for event in events:
        kind = event["type"]
        if kind == "dispute_ruled":
            yield common | _entry(event, "memo", [])
        if kind in ("partija_settled", "partija_voided") and standing:
            yield common | _entry(event, "reversal", [(who, -amount) for who, amount in standing], revision)
        if kind == "partija_settled":
            totals, per_point = event["data"]["totals"], terms["stake"]["per_point"]
            amounts = [(4 * total - sum(totals)) * per_point for total in totals]
            standing = list(zip(terms["players"], amounts, strict=True))
            revision += 1
            yield common | _entry(event, "settlement", standing, revision)


def due_for_payment(events: Sequence[Json]) -> Iterator[Json]:
    paid = events[0]["data"]
    common = {"partija": None, "currency": paid["currency"], "shuffle": None, "paid_on": paid["paid_on"]}
    moving = (event for event in events if event["type"] != "payment_confirmed")
    for event, kind, sign in zip(moving, ("payment", "reversal"), (1, -1), strict=False):
        amount = sign * paid["amount"]
        yield common | _entry(event, kind, [(paid["from"], amount), (paid["to"], -amount)])


def _entry(event: Json, kind: str, postings: list[tuple[str, int]], revision: int | None = None) -> Json:
    return {
        "at": event["at"],
        "kind": kind,
        "source": {member: event[member] for member in ("stream", "seq", "hash")},
        "postings": [{"account": account, "amount": amount} for account, amount in postings],
        "revision": revision,
    }
