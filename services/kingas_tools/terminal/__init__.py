"""Tables, cards and moves for a terminal. Everything is a rich `Text`, so nothing is read as markup."""

from kingas_domain.text import harmless
from kingas_tools.terminal.cards import show_card, show_cards, show_move, show_suit
from kingas_tools.terminal.frames import show_frame
from kingas_tools.terminal.output import console
from kingas_tools.terminal.sheets import score_sheet, settlement_sheet
from kingas_tools.terminal.table import show_table
from kingas_tools.terminal.text import safe, seat_names

__all__ = [
    "console",
    "harmless",
    "safe",
    "score_sheet",
    "seat_names",
    "settlement_sheet",
    "show_card",
    "show_cards",
    "show_frame",
    "show_move",
    "show_suit",
    "show_table",
]
