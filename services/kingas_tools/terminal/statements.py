"""The verdict on a statement, and what a sound one asks for."""

from collections.abc import Iterator

from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from kingas_domain.books.payments import HOUSE
from kingas_domain.proof.verifier.statement import StatementFile, StatementVerdict
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.text import isolate, label_names
from kingas_tools.terminal.text import safe


@group()
def show_statement(file: StatementFile, verdict: StatementVerdict) -> Iterator[RenderableType]:
    contents = file.contents
    subject = f"statement {contents.number} of club {isolate(contents.club)}"
    if verdict.ok:
        unproven = "" if verdict.signer_proven else " The signer is unproven."
        yield safe(f"SOUND: {subject}, up to {isolate(contents.before)}.{unproven}", "bold green")
    else:
        yield safe(f"NOT SOUND: {subject} fails the {verdict.checks[-1].name} check.", "bold red")
    yield Text()
    for check in verdict.checks:
        mark = Text("ok    ", "green") if check.ok else Text("FAILED", "bold red")
        yield Text.assemble("  ", mark, f"  {check.name:10}", safe(check.detail))
    if verdict.ok:
        yield from (Text(), Text(f"Signed by key {verdict.signer}"), Text(), *_figures(file), Text())
        yield from (safe(f"Note: {note}", "yellow") for note in verdict.notes)


def _figures(file: StatementFile) -> Iterator[RenderableType]:
    contents, currency = file.contents, file.contents.currency
    labels = label_names({who: name for who, name in file.names.items() if name}, [HOUSE])

    def label(account: str) -> str:
        return labels.get(account) or isolate(account)

    table = Table(currency, box=None)
    for heading in ("opening", "closing", "due"):
        table.add_column(heading.capitalize(), justify="right")
    for it in contents.balances:
        table.add_row(
            safe(label(it.account)), *(show_amount(n, currency) for n in (it.opening, it.closing, it.due))
        )
    yield from (table, Text())
    for transfer in contents.transfers:
        amount = f"{show_amount(transfer.amount, currency)} {currency}"
        yield safe(
            f"{label(transfer.payer)} pays {label(transfer.to)} {amount}, {isolate(transfer.reference)}"
        )
