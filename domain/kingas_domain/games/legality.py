"""The one source of legal moves, for the view, `decide`, the clock, the bot and the verifier."""

from kingas_domain.cards import PACK
from kingas_domain.errors import AgainstTheRules
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Deal
from kingas_domain.games.moves import Cut, Move, Pass, Play
from kingas_domain.games.trumps import REQUESTS

CUTS = tuple(Cut(at) for at in range(1, 32))
PLAYS = {card: Play(card) for card in PACK}
PASS = Pass()

_WANTED = {
    "cut": "The pack must be cut now, at 1 to 31.",
    "trump": "The chooser must make a trump request now.",
    "play": "A card must be laid now.",
}


def legal_moves(deal: Deal) -> tuple[Move, ...]:
    """What the seat to move may honestly do."""
    match deal.phase:
        case "play":
            return tuple([PLAYS[card] for card in GAMES[deal.number].playable(deal)]) or (PASS,)
        case "cut":
            return CUTS
        case "trump":
            return REQUESTS
        case "scored":
            return ()


def is_legal(deal: Deal, move: Move) -> bool:
    if deal.phase == "play" and type(move) is Play:
        return move.card in GAMES[deal.number].playable(deal)
    return move in legal_moves(deal)


def objection(deal: Deal, move: Move) -> AgainstTheRules:
    """Why a move is not among the legal ones."""
    game = GAMES[deal.number]
    if deal.phase == "play" and isinstance(move, Play):
        if move.card not in deal.hand:
            return AgainstTheRules("card_not_held", "You do not hold that card.")
        return game.objection(deal)
    if deal.phase == "play" and isinstance(move, Pass) and game.has_passes:
        return AgainstTheRules("must_lay", "You can lay a card, so you may not pass.")
    return AgainstTheRules("wrong_move", _WANTED[deal.phase])
