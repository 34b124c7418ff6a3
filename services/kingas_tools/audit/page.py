"""An audit's report as one HTML page, to be printed and handed over. It loads nothing and runs nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.review import ReviewItem
from kingas_domain.text import harmless_line
from kingas_tools.audit.report import called, headline, money, notes, particulars, passed
from kingas_tools.audit.run import AuditReport
from kingas_tools.audit.scope import Scope

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Kingas audit</title>
<style>
@page { margin: 18mm }
body { font: 10.5pt/1.4 system-ui, sans-serif; color: #111; max-width: 52em; margin: 1.5em auto; padding: 0 1em }
h1 { margin: 0 }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em; break-after: avoid }
p, li, td, dd { overflow-wrap: anywhere }
.verdict { border: 2px solid; padding: .6em .8em; font-weight: bold; color: #a01010 }
.sound { color: #14602a }
table { border-collapse: collapse; width: 100% }
tr { border-top: 1px solid #bbb; break-inside: avoid }
th, td { padding: .3em .6em .3em 0; text-align: left; vertical-align: top }
th { white-space: nowrap; width: 1% }
.amounts th { text-align: right; padding-right: 1em; font-variant-numeric: tabular-nums }
dl { display: grid; grid-template-columns: 4.2em 1fr; margin: .2em 0 0; font-size: .92em }
dt { grid-column: 1; color: #555 }
dd { grid-column: 2; margin: 0; overflow: hidden }
.sign { margin-top: 4em; border-top: 1px solid; width: 60%; break-before: avoid }
</style>
<h1>Kingas audit</h1>
"""


def as_page(report: AuditReport, scope: Scope, entries: Iterable[Json], names: dict[str, str | None]) -> str:
    return _HEAD + "\n".join(_body(report, scope, entries, names)) + "\n</html>\n"


def _body(
    report: AuditReport, scope: Scope, entries: Iterable[Json], names: dict[str, str | None]
) -> Iterator[str]:
    book = f"The book of club {scope.club}" if scope.club else "The server's own book"
    yield f"<p>{_text(f'{book}, at {scope.server}')}{', checked from a bundle' if report.offline else ''}.</p>"
    yield f'<p class="verdict{" sound" if report.ok else ""}">{_text(headline(report))}</p>'
    if report.ok:
        yield from _table("Checks", [(name, _text(detail)) for name, detail in passed(report)])
    else:
        faults = [(it.check, f"{it.stream}: {it.detail}" if it.stream else it.detail) for it in report.faults]
        yield from _table("Faults, with amounts in minor units", [(check, _text(it)) for check, it in faults])
    yield f"<ul>{''.join(f'<li>{_text(note)}</li>' for note in notes(report))}</ul>"
    items = [(money(item.amount, item.currency), _item(item)) for item in report.review]
    yield from _table("For review, largest first", items, "amounts")
    before = scope.period.before if scope.period else None
    owed = [
        (money(amount, currency, signed=True), _text(called(account, names)))
        for (account, currency), amount in _balances(entries, before)
    ]
    yield from _table(f"Balances at {before or f'entry {report.checkpoint.seq}'}", owed, "amounts")
    yield "<p>A positive balance is owed to the account. Ids are signed for, and names are only the server's word.</p>"
    signed = report.checkpoint
    yield from _table(
        "Checkpoint", [(it, _text(str(getattr(signed, it)))) for it in signed.__struct_fields__]
    )
    yield '<p class="sign">Auditor, date and signature</p>'


def _balances(entries: Iterable[Json], before: str | None) -> list[tuple[tuple[str, str], int]]:
    sums = Counter[tuple[str, str]]()
    for entry in entries:
        for posting in entry["postings"] if before is None or entry["at"] < before else ():
            sums[posting["account"], entry["currency"]] += posting["amount"]
    return sorted(sums.items(), key=lambda item: (item[0][1], -item[1], item[0][0]))


def _item(item: ReviewItem) -> str:
    kinds = ", ".join(item.kinds).replace("_", " ").capitalize()
    terms = (
        f"<dt>{label}</dt>{''.join(f'<dd>{_text(line)}</dd>' for line in lines)}"
        for label, lines in particulars(item)
    )
    return f"<b>{kinds}.</b> {_text(item.detail)}<dl>{''.join(terms)}</dl>"


def _table(title: str, rows: Sequence[tuple[str, str]], style: str = "") -> Iterator[str]:
    """A row is a heading as text, and a cell as HTML."""
    yield f"<h2>{_text(title)}</h2>"
    cells = "\n".join(f"<tr><th>{_text(heading)}</th><td>{cell}</td></tr>" for heading, cell in rows)
    yield f'<table class="{style}">\n{cells}\n</table>' if rows else "<p>None.</p>"


def _text(line: str) -> str:
    """Users' text in it is isolated already, and a browser honours those isolates."""
    return escape(harmless_line(line))
