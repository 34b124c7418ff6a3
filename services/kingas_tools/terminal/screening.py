"""A screening: what is worth a look, with the moves that weigh most."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from kingas_domain.partija.view import SeatView
from kingas_domain.proof.verifier.verdict import counted
from kingas_domain.screening.results import ScreenedPair, ScreenedPlayer, Screening
from kingas_tools.terminal.cards import show_move
from kingas_tools.terminal.text import player_names, safe

CAUTION = (
    "A flag is a reason to look at the moves, and is no proof. The screen was calibrated on simulated players, "
    "and it can miss a cheat, above all in fewer than 30 partijas."
)


def show_screening(
    screening: Screening, seats: Sequence[SeatView | None], files: Mapping[str, str]
) -> Iterator[Text]:
    """`files` has the path of each partija's record."""
    labels = player_names(seats)

    def name(player: str) -> str:
        return labels.get(player, player[:8])

    def flag(finding: str, found: ScreenedPair | ScreenedPlayer) -> Iterator[Text]:
        yield Text.assemble("\n", safe(f"Worth a look: {finding}", "bold"))
        chance = "below 0.000001" if found.p_value < 1e-6 else f"{found.p_value:.6f}".rstrip("0")
        yield Text(
            f"The p-value is {chance}, over {counted(found.partijas, 'partija')}. These moves weigh most:"
        )
        for move in found.moves:
            place = safe(f" in deal {move.deal}, turn {move.turn} of {files[move.partija]}")
            yield Text.assemble(
                f"  {move.points:+5.1f}  ", safe(name(move.player)), " ", show_move(move.move), place
            )

    players, pairs = counted(len(screening.players), "player"), counted(len(screening.pairs), "pair")
    yield Text(f"Screened {players} and {pairs} in {counted(screening.partijas, 'partija')}.")
    for pair in screening.pairs:
        if pair.flagged:
            yield from flag(f"{' and '.join(map(name, pair.players))} seem to spare each other.", pair)
    for player in screening.players:
        if player.flagged:
            yield from flag(f"{name(player.player)} seems to see hidden cards.", player)
    often = [it for it in screening.voids if it.flagged]
    for it in often:
        yield Text.assemble(
            "\n", safe(f"Worth a look: {name(it.player)} is behind {len(it.partijas)} void partijas.", "bold")
        )
        yield Text(
            f"They missed their first move in {it.absent}, and sat down last in {it.started} where another did."
        )
    if not (
        often or any(pair.flagged for pair in screening.pairs) or any(it.flagged for it in screening.players)
    ):
        yield Text("Nothing stands out.")
    yield Text(f"\n{CAUTION}", "dim")
