"""`kingas settle`: the result table for a score sheet kept on paper."""

import re

import click

from kingas_domain import settle_totals
from kingas_domain.errors import UserError
from kingas_tools.terminal.sheets import settlement_sheet
from kingas_tools.terminal.text import console

# A total copied from a document may begin with a real minus sign or a dash.
_MINUS = str.maketrans("−–—", "---")


# Without this setting, a negative total would be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("totals", nargs=-1, metavar="A B C D")
@click.option("--per-point", type=int, metavar="N", help="The stake: minor units, such as cents, a point.")
@click.option("--currency", default="EUR", show_default=True, metavar="CODE", help="The stake's currency.")
def settle(totals: tuple[str, ...], per_point: int | None, currency: str) -> None:
    """Print the result table for four players' totals, as in: kingas settle 16 -10 -3 5."""
    points = [_total(text) for text in totals]
    try:
        settlement = settle_totals(points, per_point=per_point, currency=currency)
    except ValueError as error:
        raise UserError(f"{error}.") from None
    console().print(settlement_sheet(settlement, "ABCD", netted=True))


def _total(text: str) -> int:
    if text.startswith("--"):
        raise UserError(f"There is no option {text[:40]}. Try --help.")
    total = text.translate(_MINUS).strip().removesuffix(",")
    if not re.fullmatch("[+-]?[0-9]{1,6}", total):
        raise UserError(f"'{text[:40]}' is not a total: expected a whole number of up to six digits.")
    return int(total)
