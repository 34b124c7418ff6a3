"""Positions with one move that any club player would make."""

import pytest
from msgspec.structs import replace

from kingas_domain.bot import choose_move
from kingas_domain.cards import Laid, as_hand
from kingas_domain.games.deal import Deal
from tests.support.offline import OfflinePartija, move_of


def chosen(number, hand, table="", *, phase="play", trump=None):
    """The move of seat 0, early in a deal. The last card on the table is from seat 3."""
    cards = table.split()
    laid = tuple(Laid(place % 4, card) for place, card in enumerate(cards, start=-len(cards)))
    left = tuple(8 - sum(each.seat == seat for each in laid) for seat in range(4))
    hands = (as_hand(hand.split()), (), (), ())
    deal = Deal(number, 3, 0, (), phase, 0, hands, cards_left=left, trump=trump, table=laid)
    return choose_move(replace(OfflinePartija().state, deal=deal))


POSITIONS = {
    "ducks with the highest card that loses": (1, "AS TS 7S 8H 9H 7D 8D 7C", "JS 8S QS", "TS"),
    "takes a forced trick with the ace": (1, "AS QS 7H 8H 9H 7D 8D 7C", "7S 8S 9S", "AS"),
    "leads a card that cannot win": (1, "QS JS QH JH QD JD TD 7C", "", "7C"),
    "sweeps with a hand that cannot duck": (2, "AS 7S AH KH QH JH AD AC", "8S 9S TS", "AS"),
    "throws its highest heart": (2, "AH 9H 7H 8D 7D 9C 8C 7C", "9S", "AH"),
    "drops a king under an ace": (3, "KS QS 7S 8H 9H 7D 8D 7C", "AS", "KS"),
    "does not take a queen": (4, "AS 7S 8H 9H 7D 8D 7C 8C", "QS 8S 9S", "7S"),
    "spends an ace on a free trick": (5, "AS 7S 8H 9H 7D 8D 7C 8C", "8S 9S TS", "AS"),
    "throws the kingas": (6, "KH 7H AD KD AC 9C 8C 7C", "9S", "KH"),
    "stays under a mark": (7, "AC TC KC QC JC QD 9H", "AS AH AD TS KS JS", "9H"),
    "lays an ace while it is safe": (7, "AC KC QC JC 9C 9D 8H 7H", "", "AC"),
    "opens the row of its own seven": (8, "JS JH 7H KD AD 8C 7C AC", "", "JH"),
    "blocks a row that only others need": (8, "TS QH AH 7D 8D KC AC 7C", "JS JH", "QH"),
}


@pytest.mark.parametrize("name", POSITIONS)
def test_the_bot(name):
    *position, expected = POSITIONS[name]
    assert chosen(*position) == move_of(expected)


TRUMP_POSITIONS = {
    "draws trumps when strong": ("AS KS QS 9S 8S AH KH 7D", "", {"AS", "KS", "QS"}),
    "wins as cheaply as it can": ("AH QH 7H 7S 8D 7D 8C 7C", "8H 9H JH", {"QH"}),
    "trumps low in last place": ("AS 7S 9D 8D 7D 9C 8C 7C", "8H 9H AH", {"7S"}),
    "plays low when it cannot win": ("KH 7H 7S 9D 8D 7D 8C 7C", "AH", {"7H"}),
}


@pytest.mark.parametrize("name", TRUMP_POSITIONS)
def test_with_spades_as_trump_the_bot(name):
    hand, table, good = TRUMP_POSITIONS[name]
    assert chosen(9, hand, table, trump="S").card in good


@pytest.mark.parametrize(
    ("hand", "request_"), [("AD KD 9D", "name:D"), ("AH 8S 7C", "turn:H"), ("8H 7S 9C", "turn:highest")]
)
def test_the_bot_chooses_among_the_three_requests(hand, request_):
    assert chosen(9, hand, phase="trump") == move_of(request_)
