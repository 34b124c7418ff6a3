"""An audit's report in sentences, and those as a terminal shows them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rich.text import Text

from kingas_domain.books.ledger import ledger_stream
from kingas_domain.books.payments import HOUSE
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.review import ReviewItem
from kingas_domain.proof.verifier.verdict import counted
from kingas_domain.settlement.currencies import DECIMALS, show_amount
from kingas_domain.text import isolate
from kingas_tools.audit.run import AuditReport
from kingas_tools.terminal.text import safe

# Of each kind. Otherwise a thousand payments would hide one changed key.
MOST_SHOWN = 20


def headline(report: AuditReport) -> str:
    checkpoint, new = report.checkpoint, "new or changed: " if report.incremental else ""
    scope = f"{new}{counted(report.partijas - report.sheets, 'staked partija')}, "
    scope += f"{counted(report.sheets, 'paper sheet')}, " if report.sheets else ""
    scope += f"{counted(report.payments, 'payment')}{';' if new else ' and'} "
    scope += f"{counted(report.balances, 'balance')}, up to entry {checkpoint.seq}, as of {checkpoint.at}."
    worth = " and ".join(money(amount, currency) for currency, amount in report.review_amounts.items())
    review = (
        f" {counted(len(report.review), 'item')} for review{worth and f', worth {worth}'}."
        if report.review
        else ""
    )
    verdict = "SOUND:" if report.ok else f"NOT SOUND: {counted(len(report.faults), 'fault')} in"
    return f"{verdict} {scope}{review}"


def passed(report: AuditReport) -> Iterator[tuple[str, str]]:
    which = " that is new or changed" if report.incremental else " of the period" if report.period else ""
    yield "records", f"Every staked partija{which} verifies from its shuffle to its settlement."
    yield (
        "entries",
        f"Each settlement, ruling and payment{which} is posted once, and no entry lacks its event.",
    )
    yield "chain", f"The ledger's chain is whole, and signed by {report.checkpoint.key}."
    yield "balances", "Every balance equals its postings."
    if report.consent:
        yield (
            "consent",
            f"Each ruling, confirmation and payment{which} was made by somebody who had the right.",
        )
    if report.statements:
        yield "closes", f"The ledger bears out {counted(report.statements, 'signed statement')}."
    if since := report.since:
        yield "since", f"The ledger up to entry {since.seq} is as it was at {since.at}."
    if report.receipts:
        yield (
            "receipts",
            f"Nothing is lost or changed of what {counted(report.receipts, 'receipt')} vouched for.",
        )


def notes(report: AuditReport) -> Iterator[str]:
    if report.checkpoint.stream == ledger_stream(None):
        yield "This is the server's own book. Each club has its own, which needs --club."
    if period := report.period:
        ends = (f" {word} {at}" for word, at in (("from", period.since), ("until", period.before)) if at)
        yield f"Records and the review cover only the period{''.join(ends)}."
    if report.incremental:
        yield "The server has signed for the old history unchanged. Only a slice of it was read again."
    if not report.consent:
        yield "The bundle does not say who held which role, so consent was not checked."
    if report.behind:
        yield f"The ledger has yet to post {counted(report.behind, 'recent item')}. That is no fault."
    if not report.since:
        yield "Without --since, a history that was rewritten throughout would pass too."
    elif not report.names_compared:
        yield "The earlier checkpoint holds no names or staff keys, so none were compared."
    if not report.signer_proven:
        yield f"Without --key, the signing keys are those that the {'bundle' if report.offline else 'server'} lists."
    if report.bundle_sha256:
        yield f"The bundle's SHA-256 is {report.bundle_sha256}."


def money(amount: int, currency: str | None, *, signed: bool = False) -> str:
    if currency is None:
        return ""
    figure = show_amount(amount, currency) if currency in DECIMALS else str(amount)
    return f"{'+' if signed and amount > 0 else ''}{figure} {currency}"


def called(id: str, names: Mapping[str, str | None]) -> str:
    """With the id, since a name can be anything and can change."""
    name = names.get(id)
    return id if id in (HOUSE, name) else f"{id} {isolate(name) if name else '(no name)'}"


def particulars(item: ReviewItem) -> Iterator[tuple[str, list[str]]]:
    if item.by:
        yield "By", [f"{item.by_role or 'unknown'}: {called(item.by, item.names)}"]
    if item.about:
        yield "About", [called(id, item.names) for id in item.about]
    if item.postings:
        moved = ((money(it.amount, item.currency, signed=True), it.account) for it in item.postings)
        yield "Money", [f"{amount} for {called(account, item.names)}" for amount, account in moved]
    if item.text:
        yield "Text", [isolate(item.text)]
    if item.at:
        yield "At", [f"{item.at}, seq {item.seq} of {item.stream}" if item.stream else item.at]


def show_report(report: AuditReport, *, briefly: bool = False) -> Iterator[Text]:
    yield safe(headline(report), "bold green" if report.ok else "bold red")
    if not report.ok:
        yield from (Text(), *map(_fault, report.faults))
        yield Text("\nA fault's amounts are in minor units. No checkpoint was saved: keep your earlier one.")
    elif not briefly:
        yield Text()
        for name, detail in passed(report):
            yield Text.assemble("  ", Text("ok", "green"), f"  {name:10}", safe(detail))
    yield from _review(report.review)
    if not briefly:
        yield from (Text(), *(safe(f"Note: {note}", "yellow") for note in notes(report)))
        if report.saved_to:
            yield safe(f"Saved {report.saved_to}. Keep it away from the server, for the next audit.")


def _fault(fault: Finding) -> Text:
    place = f"{fault.stream}: " if fault.stream else ""
    return Text.assemble("  ", Text(f"{fault.check:13}", "bold red"), safe(place + fault.detail))


def _review(items: list[ReviewItem]) -> Iterator[Text]:
    if items:
        yield Text("\nFor review, largest first:", "bold")
    shown, left_out = Counter[str](), 0
    for item in items:
        if all(shown[kind] >= MOST_SHOWN for kind in item.kinds):
            left_out += 1
            continue
        shown.update(item.kinds)
        heading = f"{money(item.amount, item.currency):>14}  {', '.join(item.kinds)}"
        yield from (Text(), safe(heading, "bold yellow"), safe(f"{'':16}{item.detail}"))
        for label, lines in particulars(item):
            yield from (safe(f"{'':16}{'' if at else label:7}{line}") for at, line in enumerate(lines))
    if left_out:
        yield Text(f"\nAnd {counted(left_out, 'smaller item')}, which --json and --report list.")
