"""Each club's statements follow one another, agree with a fresh fold of its book, and ask for nothing twice."""

from collections import Counter, defaultdict

from tests.system.chaos.judge import folds
from tests.system.chaos.judge.history import GENESIS


def _column(contents, name):
    return {line["account"]: line[name] for line in contents["balances"] if line[name]}


def _sums(postings):
    sums = Counter()
    for account, amount in postings:
        sums[account] += amount
    return {account: amount for account, amount in sums.items() if amount}


def _balances(entries):
    return _sums((it["account"], it["amount"]) for entry in entries for it in entry["postings"])


def _check_figures(contents, previous, book, paid_before):
    checkpoint, name = contents["checkpoint"], f"statement {contents['id']}"
    reached = book[: checkpoint["seq"]]
    if checkpoint["hash"] != (reached[-1]["hash"] if reached else GENESIS):
        yield f"{name} rests on a checkpoint that is not its book's"
    if _column(contents, "opening") != (_column(previous, "closing") if previous else {}):
        yield f"{name} does not open as the one before it closed"
    within = [entry for entry in reached if entry["at"] < contents["before"]]
    if _column(contents, "closing") != _balances(within):
        yield f"{name} closes with {_column(contents, 'closing')}, not {_balances(within)}"
    counted = within + [entry for entry in reached if entry["number"] in contents["later_payments"]]
    transfers = contents["transfers"]
    cleared = _sums(
        side for it in transfers for side in ((it["from"], -it["amount"]), (it["to"], it["amount"]))
    )
    if not cleared == _column(contents, "due") == _balances(counted):
        yield f"the transfers of {name} do not clear what is due"
    for payment in paid_before - {entry["source"]["stream"] for entry in counted}:
        yield f"{name} asks again for what {payment} has paid"


def _check_payments(history, events):
    transfers, standing = (
        {it["reference"]: it for it in events[0]["data"]["contents"]["transfers"]},
        Counter(),
    )
    seen = set()
    for paid in (event["data"] for event in events if event["type"] == "transfer_paid"):
        payment, transfer = history.streams.get(paid["payment"], []), transfers.get(paid["reference"], {})
        if not payment or any(payment[0]["data"][name] != transfer.get(name) for name in ("from", "to")):
            yield f"transfer {paid['reference']} is marked paid without its payment"
        elif len(payment) == 1:
            if standing[paid["reference"]] >= transfer["amount"] or paid["payment"] in seen:
                yield f"transfer {paid['reference']} was paid twice"
            seen.add(paid["payment"])
            standing[paid["reference"]] += payment[0]["data"]["amount"]


def check_statements(history, evidence):
    books, by_club = folds.ledgers(history.folded), defaultdict(list)
    for _, events in sorted(history.streams.items()):
        if events and events[0]["type"] == "statement_closed":
            by_club[events[0]["data"]["contents"]["club"]].append(events)
    for club, statements in by_club.items():
        previous, paid = None, set()
        for events, following in zip(statements, [*statements[1:], None], strict=True):
            contents = events[0]["data"]["contents"]
            carried = [event["data"]["to"] for event in events if event["type"] == "statement_carried_over"]
            if carried != ([following[0]["stream"]] if following else []):
                yield f"statement {contents['id']} is not carried over into the next, and only that"
            yield from _check_figures(contents, previous, books[club], paid)
            yield from _check_payments(history, events)
            previous = contents
            paid |= {event["data"]["payment"] for event in events if event["type"] == "transfer_paid"}
