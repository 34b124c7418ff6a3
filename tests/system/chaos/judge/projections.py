"""Every projection's rows equal a fresh fold of the feed up to its checkpoint."""

import json
from collections import Counter, defaultdict

import pytest

from tests.system.chaos.judge import folds
from tests.system.chaos.judge.trees import Tree


def _documents(tables, table):
    return ((row, json.loads(row["document"])) for row in tables[table])


def _players(lineup):
    return [sitter and sitter["player"] for sitter in lineup["seats"]]


def _scoreboard(tables, placed):
    due, found = folds.sheets(placed), {}
    for row, sheet in _documents(tables, "scoreboards"):
        found[row["id"]] = {
            name: sheet[name] for name in ("terms", "scores", "settled", "open_disputes", "away", "ended")
        }
        found[row["id"]] |= {"reserved_for": sheet["reserved_for"], "club": row["club"]}
        found[row["id"]] |= {"position": row["position"], "status": row["status"], "players": _players(sheet)}
    yield "scoreboards", found, due
    yield (
        "scoreboard_members",
        {(row["id"], row["member"]): row["seated"] for row in tables["scoreboard_members"]},
        {
            (partija, member): member in sheet["players"]
            for partija, sheet in due.items()
            for member in filter(
                None, [sheet["terms"]["opened_by"], *sheet["players"], *sheet["reserved_for"]]
            )
        },
    )


def _leaderboard(tables, placed):
    found = {
        row["id"]: {
            "rated": standing["rated"],
            "overall": standing["overall"],
        }
        for row, standing in _documents(tables, "standings")
    }
    due = folds.standings(placed)
    # A player with nothing to show may have a row or not.
    yield "standings", dict.fromkeys(due, folds.NEWCOMER) | found, dict.fromkeys(found, folds.NEWCOMER) | due


def _ratings(tables, placed):
    found = {row["id"]: folds.UNRATED | skill for row, skill in _documents(tables, "ratings")}
    due = dict.fromkeys(found, folds.UNRATED) | folds.skills(placed)
    yield "ratings", found, {player: pytest.approx(skill, abs=1e-9) for player, skill in due.items()}


def _disputes(tables, placed):
    found = {
        row["id"]: {name: row[name] for name in ("position", "status")}
        | {name: queued["dispute"][name] for name in ("opened", "ruled")}
        for row, queued in _documents(tables, "dispute_queue")
    }
    yield "dispute_queue", found, folds.disputes(placed)


def _ledger(tables, placed):
    books = folds.ledgers(placed)
    due = {(club or "", entry["number"]): entry for club, entries in books.items() for entry in entries}
    postings, balances = defaultdict(list), Counter()
    for row in sorted(tables["ledger_postings"], key=lambda row: row["place"]):
        postings[row["book"], row["number"]].append({"account": row["account"], "amount": row["amount"]})
    found = {
        (row["book"], row["number"]): {
            name: row[name] for name in ("number", "at", "kind", "partija", "currency", "hash")
        }
        | {"source": {"stream": row["stream"], "seq": row["seq"], "hash": row["source_hash"]}}
        | {"postings": postings[row["book"], row["number"]]}
        for row in tables["ledger_entries"]
    }
    yield "ledger_entries", found, due
    for (club, _), entry in due.items():
        for posting in entry["postings"]:
            balances[club, posting["account"], entry["currency"]] += posting["amount"]
    stored = {
        (row["book"], row["account"], row["currency"]): row["amount"] for row in tables["ledger_balances"]
    }
    yield "ledger_balances", stored, balances
    yield (
        "ledger_debts",
        {
            (row["book"], row["payer"], row["payee"], row["currency"]): row["amount"]
            for row in tables["ledger_debts"]
        },
        {
            (club or "", *pair): amount
            for club, entries in books.items()
            for pair, amount in folds.debts(entries).items()
            if pair[0] < pair[1]
        },
    )
    yield (
        "ledger_tree",
        {(row["book"], row["last"], row["leaves"]): row["hash"] for row in tables["ledger_tree"]},
        {
            (club or "", *subtree): hash
            for club, entries in books.items()
            for subtree, hash in Tree(entries).whole_subtrees().items()
        },
    )


def _clubs(tables, placed):
    members = {(row["player"], row["club"]) for row in tables["club_members"]}
    yield "club_members", dict.fromkeys(members, True), dict.fromkeys(folds.club_members(placed), True)
    found = {
        row["id"]: (row["club"], _players(played), played["settled"], row["at"] is not None)
        for row, played in _documents(tables, "club_results")
    }
    due = {
        id: (
            it["club"],
            it["players"],
            it["settled"],
            bool(it["settled"] and it["scores"] and all(it["players"])),
        )
        for id, it in (folds.sheets(placed) | folds.papers(placed)).items()
        if it["club"]
    }
    yield "club_results", found, due


def _sheets(tables, placed):
    columns = ("club", "position", "status", "players")
    found = {
        row["id"]: (
            *map(row.get, columns),
            row["waiting"],
            listed["sheet"]["rows"],
            listed["sheet"]["settled"],
        )
        for row, listed in _documents(tables, "sheets")
    }
    due = {
        id: (*map(paper.get, columns), bool(paper["awaited"]), paper["scores"], paper["settled"])
        for id, paper in folds.papers(placed).items()
    }
    yield "sheets", found, due


# Each gives, for its tables: the name, the rows found and the rows due, both by key.
_COMPARISONS = {
    "scoreboard": _scoreboard,
    "leaderboard": _leaderboard,
    "ratings": _ratings,
    "disputes": _disputes,
    "ledger": _ledger,
    "clubs": _clubs,
    "sheets": _sheets,
}


def compare_with_folds(history, tables):
    for checkpoint in tables["checkpoints"]:
        name, reached = checkpoint["projection"], checkpoint["position"]
        if checkpoint["stopped"]:
            yield f"the {name} projection stopped: it {checkpoint['stopped']}"
        applied = [(position, event) for position, event in history.folded if position <= reached]
        for table, found, due in _COMPARISONS[name](tables, applied):
            for key in found.keys() | due.keys():
                if found.get(key) != due.get(key):
                    yield f"{table} at position {reached} has {found.get(key)} for {key}, not {due.get(key)}"


def check_projections(history, evidence):
    for tables in evidence.snapshots:
        yield from compare_with_folds(history, tables)
    for checkpoint in evidence.snapshots[-1]["checkpoints"]:
        if checkpoint["position"] != len(history.feed):
            yield f"the {checkpoint['projection']} projection ends at {checkpoint['position']} of {len(history.feed)}"
