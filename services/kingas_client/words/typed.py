"""Reading a move as a person types it, in either language, with or without the Lithuanian letters."""

import re
import unicodedata

from kingas_domain.cards import PACK, SUITS
from kingas_domain.games.moves import Cut, Move, NameTrump, Pass, Play, TurnForHighest, TurnForSuit

_LONGEST = 100
# What each word means. Lithuanian words go by their stems. A word that is not here makes the text no move, so that
# "not the king of hearts" lays no card.
_MEANINGS = {
    "A": r"a|ace|tuz\w+",
    "K": r"k|king|karal\w+",
    "Q": r"q|queen|dam(a|os)",
    "J": r"j|jack|knave|berniuk\w+|valet\w+",
    "T": r"t|10|ten|desimt\w*",
    "9": r"9|nine|devyn\w+",
    "8": r"8|eight|astuon\w+",
    "7": r"7|seven|septyn\w+",
    "S": r"s|[♠♤]|spades?|pik\w+|vyn\w+",
    "H": r"h|[♥♡❤]|hearts?|cirv\w+|sird\w+",
    "D": r"d|[♦♢]|diamonds?|bugn\w+",
    "C": r"c|[♣♧]|clubs?|kryz\w+|gil\w+",
    "H K": r"kingas?",
    "pass": r"pass|toliau|pasas",
    "cut": r"cut|perkel\w+|kelti|keliu",
    "name": r"name|trumps?|kozir\w+|skelb\w+",
    "turn": r"turn|vers\w*|verciu",
    "highest": r"highest|auksciaus\w+",
    "": r"of|the|for|is|at|play|card|iki|ties|dedu|kort\w+",
}
_MOVES: dict[frozenset[str], Move] = {
    **{frozenset(card): Play(card) for card in PACK},
    **{frozenset([suit]): NameTrump(suit) for suit in SUITS},
    **{frozenset(["name", suit]): NameTrump(suit) for suit in SUITS},
    **{frozenset(["turn", suit]): TurnForSuit(suit) for suit in SUITS},
    frozenset(["turn", "highest"]): TurnForHighest(),
    frozenset(["highest"]): TurnForHighest(),
    frozenset(["pass"]): Pass(),
}


def read_move(text: str) -> Move | None:
    """Whether it is legal is for the caller to ask."""
    if len(text) > _LONGEST:
        return None
    words = [part for word in _words(text) for part in _parts(word)]
    meanings = [_meaning(word) for word in words]
    match [word for word, meaning in zip(words, meanings, strict=True) if meaning not in ("", "cut")]:
        case [number] if number.isascii() and number.isdecimal():
            return Cut(int(number))
    return _MOVES.get(frozenset(" ".join(meanings).split()))


def _words(text: str) -> list[str]:
    # A question is no move, and neither is a negative number.
    return re.findall(r"-?\d\w*|\w+|[♠-♧❤?]", unicodedata.normalize("NFC", text).casefold())


def _parts(word: str) -> tuple[str, ...]:
    """`kh` is two words."""
    short = re.fullmatch(r"(10|[789tjqka])([shdc])", word)
    return short.groups() if short else (word,)


def _meaning(word: str) -> str:
    # A lone Č stands for čirvai, and must not pass for the C of clubs.
    plain = word if len(word) == 1 else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return next((meaning for meaning, spelling in _MEANINGS.items() if re.fullmatch(spelling, plain)), "?")
