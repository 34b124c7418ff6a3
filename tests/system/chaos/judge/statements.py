"""Each club's statements follow one another, agree with a fresh fold of its book, and ask for nothing twice.

Unless the club has chosen otherwise, nobody is asked to pay a person more than they owe that person.
"""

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


def _counted(contents, book):
    """The entries that this statement or an earlier one has taken in, by number."""
    later = set(contents["later_payments"])
    reached = book[: contents["checkpoint"]["seq"]]
    return {it["number"]: it for it in reached if it["at"] < contents["before"] or it["number"] in later}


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
    counted = _counted(contents, book).values()
    transfers = contents["transfers"]
    cleared = _sums(
        side for it in transfers for side in ((it["from"], -it["amount"]), (it["to"], it["amount"]))
    )
    if not cleared == _column(contents, "due") == _balances(counted):
        yield f"the transfers of {name} do not clear what is due"
    for payment in paid_before - {entry["source"]["stream"] for entry in counted}:
        yield f"{name} asks again for what {payment} has paid"


def _by_pair(transfers, currency):
    owed = Counter()
    for it in transfers:
        owed.update(
            {(it["from"], it["to"], currency): it["amount"], (it["to"], it["from"], currency): -it["amount"]}
        )
    return owed


def _undoing(entries, counted):
    """Those of the entries that reverse a payment which has been counted."""
    paid = {it["source"]["stream"] for it in counted.values() if it["kind"] == "payment"}
    return [it for it in entries if it["kind"] == "reversal" and it["source"]["stream"] in paid]


def _check_pairs(statements, book):
    """A statement starts from the last one's transfers. Undoing an old payment may bring back cancelled circles."""
    counted, asked, cancelled = {}, Counter(), Counter()
    for contents in statements:
        before, counted = counted, _counted(contents, book)
        new = [entry for number, entry in counted.items() if number not in before]
        owed = folds.debts(new)
        owed.update(asked)
        asked, may_return = _by_pair(contents["transfers"], contents["currency"]), _undoing(new, before)
        for pair, amount in asked.items():
            if amount > max(0, owed[pair] + (cancelled[pair] if may_return else 0)):
                yield f"statement {contents['id']} asks {pair[0]} to pay {pair[1]} {amount}, above their debt"
        for pair in owed.keys() | asked.keys():
            cancelled[pair] += max(0, owed[pair] - asked[pair])


def _check_payments(history, events, book):
    contents, standing, seen = events[0]["data"]["contents"], Counter(), set()
    transfers, counted = {it["reference"]: it for it in contents["transfers"]}, _counted(contents, book)
    # What a reversal takes back is to be paid again.
    undone = _undoing((it for it in book if it["number"] not in counted), counted)
    again = sum((folds.debts([entry]) for entry in undone), Counter())
    for paid in (event["data"] for event in events if event["type"] == "transfer_paid"):
        payment, transfer = history.streams.get(paid["payment"], []), transfers.get(paid["reference"], {})
        if not payment or any(payment[0]["data"][name] != transfer.get(name) for name in ("from", "to")):
            yield f"transfer {paid['reference']} is marked paid without its payment"
        elif payment[-1]["type"] != "payment_reversed":
            due = transfer["amount"] + again[transfer["from"], transfer["to"], contents["currency"]]
            if standing[paid["reference"]] >= due or paid["payment"] in seen:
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
            yield from _check_payments(history, events, books[club])
            previous = contents
            paid |= {event["data"]["payment"] for event in events if event["type"] == "transfer_paid"}
        ways = (
            it["data"]["settings"]["settles_with"] for it in history.streams[club] if "settings" in it["data"]
        )
        if {*ways} <= {"opponents"}:
            yield from _check_pairs([events[0]["data"]["contents"] for events in statements], books[club])
