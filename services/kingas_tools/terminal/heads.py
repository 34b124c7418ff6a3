"""The verdict on two signed heads of a book."""

from collections.abc import Iterator

from rich.console import RenderableType, group
from rich.text import Text

from kingas_domain.proof.verifier.heads import HeadsVerdict
from kingas_tools.terminal.text import safe


@group()
def show_heads(verdict: HeadsVerdict) -> Iterator[RenderableType]:
    if verdict.ok:
        yield Text("SOUND: the later head continues the earlier.", "bold green")
    elif verdict.convicts:
        yield Text("NOT SOUND: the signatures prove that the book has had two histories.", "bold red")
    else:
        yield Text(f"NOT SOUND: the heads fail the {verdict.checks[-1].name} check.", "bold red")
    yield from (safe(f"  {check.detail}") for check in verdict.checks)
    if verdict.checks[0].ok:
        unproven = "" if verdict.signer_proven else " The signer is unproven."
        yield safe(f"Signed by key {' and '.join(verdict.signers)}.{unproven}")
    yield from (safe(f"Note: {note}", "yellow") for note in verdict.notes)
