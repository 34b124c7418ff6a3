"""An audit's report for a terminal."""

from collections.abc import Iterator

from rich.text import Text

from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.verifier.verdict import counted
from kingas_tools.audit.run import AuditReport
from kingas_tools.terminal.text import safe


def show_report(report: AuditReport) -> Iterator[Text]:
    checkpoint = report.checkpoint
    scope = f"{counted(report.partijas - report.sheets, 'staked partija')}, "
    scope += f"{counted(report.sheets, 'paper sheet')}, " if report.sheets else ""
    scope += f"{counted(report.payments, 'payment')} and "
    scope += f"{counted(report.balances, 'balance')}, up to entry {checkpoint.seq}, as of {checkpoint.at}"
    if not report.ok:
        yield safe(f"NOT SOUND: {counted(len(report.faults), 'fault')} in {scope}.", "bold red")
        yield Text()
        yield from map(_fault, report.faults)
        yield Text("\nAmounts are in minor units. No checkpoint was saved: keep your earlier one.")
        return
    yield safe(f"SOUND: {scope}.", "bold green")
    yield Text()
    yield _passed("records", "Every staked partija verifies from its shuffle to its settlement.")
    yield _passed(
        "entries", "Each settlement, ruling and payment is posted once, and no entry lacks its event."
    )
    yield _passed("chain", f"The ledger's chain is whole, and signed by {checkpoint.key}.")
    yield _passed("balances", "Every balance equals its postings.")
    if report.statements:
        yield _passed("closes", f"The ledger bears out {counted(report.statements, 'signed statement')}.")
    if since := report.since:
        yield _passed("since", f"The ledger up to entry {since.seq} is as it was at {since.at}.")
    yield Text()
    yield from (safe(f"Note: {note}", "yellow") for note in _notes(report))
    if report.saved_to:
        yield safe(
            f"Saved {report.saved_to}. Keep it away from the server, and give it to --since next time."
        )


def _passed(name: str, detail: str) -> Text:
    return Text.assemble("  ", Text("ok", "green"), f"  {name:10}", safe(detail))


def _fault(fault: Finding) -> Text:
    place = f"{fault.stream}: " if fault.stream else ""
    return Text.assemble("  ", Text(f"{fault.check:13}", "bold red"), safe(place + fault.detail))


def _notes(report: AuditReport) -> Iterator[str]:
    if report.behind:
        yield f"The ledger has yet to post {counted(report.behind, 'recent item')}. That is no fault."
    if not report.since:
        yield "Without --since, a history that was rewritten throughout would pass too."
    if not report.signer_proven:
        yield "Without --key, the signing keys are those that the server lists."
