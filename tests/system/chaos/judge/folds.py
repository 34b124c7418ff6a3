"""The read models folded afresh, in the plainest way, from events as dicts."""

import math
from collections import Counter, defaultdict
from itertools import permutations

from tests.system.chaos.judge.history import GENESIS, digest

_STATUS = {
    "partija_started": "playing",
    "partija_settled": "finished",
    "partija_cancelled": "cancelled",
    "partija_voided": "void",
}
STATISTICS = ("partijas", "wins", "losses", "points", "result")
_NOTHING = dict.fromkeys(STATISTICS, 0)
NEWCOMER = {"rated": _NOTHING, "overall": _NOTHING}
UNRATED = {"mu": 25, "sigma": 25 / 3}


def sheets(placed):
    found = {}
    for position, event in placed:
        data, sheet = event["data"], found.get(event["stream"])
        if not sheet and event["type"] != "partija_opened":
            continue
        match event["type"]:
            case "partija_opened":
                found[event["stream"]] = {
                    "position": position,
                    "terms": data | {"commitments": []},
                    "status": "open",
                    "players": [None] * 4,
                    "scores": [],
                    "settled": None,
                    "open_disputes": 0,
                    "away": [],
                    "ended": None,
                    "reserved_for": [],
                    "club": None,
                }
            case "club_assigned":
                sheet["club"] = data["club"]
            case "seat_taken":
                sheet["players"][data["seat"]] = data["player"]
            case "seat_left":
                sheet["players"][data["seat"]] = None
            case "seats_reserved":
                sheet["reserved_for"] = list(filter(None, data["players"]))
            case "seat_went_away" | "seat_came_back":
                sheet["away"] = sorted({*sheet["away"]} ^ {data["seat"]})
            case "partija_ended":
                sheet["ended"] = data["cause"]
            case "deal_scored":
                sheet["scores"].append(data["scores"])
            case "partija_settled":
                sheet["settled"] = data
            case "partija_voided":
                sheet["settled"] = None
            case "dispute_opened":
                sheet["open_disputes"] += 1
            case "dispute_ruled":
                sheet["open_disputes"] -= 1
                if data["outcome"] == "adjusted":
                    sheet["scores"][data["deal"] - 1] = data["scores"]
        if event["type"] in _STATUS:
            sheet["status"] = _STATUS[event["type"]]
    return found


def papers(placed):
    """The paper sheets. `awaited` have yet to confirm the sheet, or else the amendment that is `proposed`."""
    found = {}
    for position, event in placed:
        data, paper = event["data"], found.get(event["stream"])
        match event["type"]:
            case "sheet_entered":
                paper = {
                    "position": position,
                    "terms": data,
                    "club": data["club"],
                    "players": data["players"],
                }
                paper |= {"scores": data["rows"], "status": "pending", "settled": None, "proposed": None}
                found[event["stream"]] = paper | {"awaited": {*data["players"]}}
            case _ if not paper:
                pass
            case "sheet_confirmed":
                paper["awaited"].discard(data["player"])
                if not paper["awaited"]:
                    paper |= {"scores": paper["proposed"] or paper["scores"], "proposed": None}
            case "sheet_amended" if paper["status"] == "settled" and not data["binding"]:
                paper |= {"proposed": data["rows"], "awaited": {*paper["players"]}}
            case "sheet_amended":
                paper["scores"] = data["rows"] or paper["scores"]
                paper["awaited"] = {*paper["players"]} if paper["status"] == "pending" else set()
            case "dispute_ruled" if data["outcome"] == "adjusted":
                paper["scores"] = [*paper["scores"]]
                paper["scores"][data["deal"] - 1] = data["scores"]
            case "partija_settled":
                paper |= {"status": "settled", "settled": data}
            case "partija_voided":
                paper |= {"status": "void", "settled": None, "awaited": set()}
    return found


def club_members(placed):
    found = set()
    for _, event in placed:
        if event["type"] in ("club_created", "member_joined", "member_left"):
            found ^= {(event["data"].get("player") or event["data"]["created_by"], event["stream"])}
    return found


def skills(placed):
    """From the final sheets, in the order of their first settlements."""
    final, found = sheets(placed), {}
    for _, event in placed:
        if event["type"] == "partija_settled" and event["data"]["revision"] == 1:
            sheet = final.get(event["stream"])
            if sheet and sheet["settled"] and sheet["scores"] and _is_rated(sheet) and not sheet["club"]:
                players = sheet["players"]
                table = list(zip((found.get(it, UNRATED) for it in players), _ranks(sheet), strict=True))
                for seat, player in enumerate(players):
                    found[player] = _rated(*table[seat], table[:seat] + table[seat + 1 :])
    return found


def _rated(skill, rank, others):
    """Algorithm 1 of Weng and Lin (2011), after the drift between two partijas."""
    drift, luck = (25 / 300) ** 2, (25 / 6) ** 2
    variance, omega, delta = skill["sigma"] ** 2 + drift, 0, 0
    for other, other_rank in others:
        c = math.sqrt(variance + other["sigma"] ** 2 + drift + 2 * luck)
        p = math.exp(skill["mu"] / c) / (math.exp(skill["mu"] / c) + math.exp(other["mu"] / c))
        omega += variance / c * ((rank < other_rank) + (rank == other_rank) / 2 - p)
        delta += math.sqrt(variance) / c * variance / c**2 * p * (1 - p)
    return {"mu": skill["mu"] + omega, "sigma": math.sqrt(variance * (1 - delta))}


def _ranks(sheet):
    """The lowest is the best. Being away at the end costs more than any total can make up."""
    return [10**6 * (seat in sheet["away"]) - total for seat, total in enumerate(sheet["settled"]["totals"])]


def _is_rated(sheet):
    return all(sheet["players"]) and sheet["terms"]["shuffle"] == "committed"


def standings(placed):
    rated, overall = defaultdict(Counter), defaultdict(Counter)
    for sheet in sheets(placed).values():
        players, settled, is_rated = sheet["players"], sheet["settled"], _is_rated(sheet)
        for seat, player in enumerate(players):
            counts = {}
            if settled and sheet["scores"] and not sheet["club"]:
                totals, total, ranks = settled["totals"], settled["totals"][seat], _ranks(sheet)
                values = (
                    1,
                    ranks[seat] == min(ranks),
                    ranks[seat] == max(ranks),
                    total,
                    4 * total - sum(totals),
                )
                counts = dict(zip(STATISTICS, map(int, values), strict=True))
            overall[player].update(counts)
            rated[player].update(counts if is_rated else {})
    return {
        player: {
            "rated": {name: rated[player][name] for name in STATISTICS},
            "overall": {name: overall[player][name] for name in STATISTICS},
        }
        for player in overall
        if player
    }


def disputes(placed):
    found = {}
    for position, event in placed:
        data = event["data"]
        if event["type"] == "dispute_opened":
            found[data["dispute"]] = {"position": position, "status": "open", "opened": data, "ruled": None}
        elif event["type"] == "dispute_ruled":
            found[data["dispute"]] |= {"status": "ruled", "ruled": data}
    return found


def _bookings(event, sheet, standing):
    """The kind and the postings of each entry that an event makes. `standing` is the last settlement's."""
    data, kind = event["data"], event["type"]
    if kind in ("payment_recorded", "club_payment_recorded", "payment_reversed"):
        paid = [(data["from"], data["amount"]), (data["to"], -data["amount"])]
        return [("reversal", _negated(paid)) if kind == "payment_reversed" else ("payment", paid)]
    if not sheet or not sheet["terms"]["stake"]:
        return []
    reversal = [("reversal", _negated(standing))] if standing else []
    if kind == "partija_settled" and sheet["scores"]:
        return [*reversal, ("settlement", list(zip(sheet["players"], data["amounts"], strict=True)))]
    return {"partija_voided": reversal, "dispute_ruled": [("memo", [])]}.get(kind, [])


def debts(entries):
    """What the first of each pair owes the second, which is negative the other way round."""
    owed = Counter()
    for entry in entries:
        for one, other in permutations(entry["postings"], 2):
            # A payment moves its amount. In a partija, each result counts the difference from all three others.
            share = 4 if entry["partija"] else 2
            owed[one["account"], other["account"], entry["currency"]] += (
                other["amount"] - one["amount"]
            ) // share
    return owed


def _negated(postings):
    return [(account, -amount) for account, amount in postings]


def ledgers(placed):
    """The entries of each club's book, and under None those of the server's."""
    books, final, standing, clubs = defaultdict(list), sheets(placed) | papers(placed), {}, {}
    for _, event in placed:
        stream = event["stream"]
        sheet = final.get(stream)
        for kind, postings in _bookings(event, sheet, standing.get(stream)):
            entries = books[clubs.setdefault(stream, (sheet or event["data"]).get("club"))]
            entry = {
                "number": len(entries) + 1,
                "at": event["at"],
                "kind": kind,
                "partija": stream if sheet else None,
                "source": {"stream": stream, "seq": event["seq"], "hash": event["hash"]},
                "currency": (sheet["terms"]["stake"] if sheet else event["data"])["currency"],
                "postings": [{"account": account, "amount": amount} for account, amount in postings],
            }
            entries.append(entry | {"hash": digest([entries[-1]["hash"] if entries else GENESIS, entry])})
            if kind == "settlement":
                standing[stream] = postings
    return books
