"""The game as plain text, for a chat or a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from kingas_client.wire.notices import Notice
from kingas_client.wire.sheets import SheetView
from kingas_client.words.phrases import PHRASES
from kingas_client.words.typed import read_move
from kingas_domain.cards import Card, Laid, Suit
from kingas_domain.games import GAMES
from kingas_domain.games.deal import GameName
from kingas_domain.games.moves import Cut, Move, NameTrump, Play, TurnForSuit
from kingas_domain.partija.view import DealView, SeatView, View
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.text import isolate, label_names
from kingas_domain.values import SEATS

_LANGUAGES = ("en", "lt")
_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
# This is above the server's limit. A record file may hold anything, and laying out megabytes takes minutes.
_LONGEST_NAME = 100


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


class Words:
    """With `symbols`, a card is `K♥` and a suit `♥`. Users' names are made harmless, but are not escaped as markup."""

    def __init__(self, language: Literal["en", "lt"] = "en", *, symbols: bool = False) -> None:
        if language not in _LANGUAGES:
            raise ValueError("The language must be en or lt")
        self.language, self._symbols = language, symbols

    def _say(self, key: str, /, **values: object) -> str:
        return PHRASES[key][_LANGUAGES.index(self.language)].format(**values)

    def suit(self, suit: Suit) -> str:
        return self._forms(suit)["suit"]

    def _forms(self, suit: Suit) -> dict[str, str]:
        return {
            form: _SYMBOLS[suit] if self._symbols else self._say(f"{form}.{suit}") for form in ("suit", "of")
        }

    def card(self, card: Card) -> str:
        if self._symbols:
            return card[0].replace("T", "10") + _SYMBOLS[card[1]]
        return self._say("card", rank=self._say(f"rank.{card[0]}"), **self._forms(card[1]))

    def move(self, move: Move) -> str:
        """As a player would type it: `parse` reads it back."""
        return self._about("move", move)

    def deed(self, move: Move) -> str:
        """What follows a name: `cuts at 12`."""
        return self._about("did", move)

    def _about(self, group: str, move: Move) -> str:
        key = f"{group}.{move.__struct_config__.tag}"
        match move:
            case Play(card):
                return self._say(key, card=self.card(card))
            case Cut(at):
                return self._say(key, at=at)
            case NameTrump(suit) | TurnForSuit(suit):
                return self._say(key, **self._forms(suit))
        return self._say(key)

    def choices(self, legal: Sequence[Move]) -> str:
        if not legal:
            return self._say("not_your_move")
        cuts = isinstance(legal[0], Cut)
        moves = self._say("any_cut", most=len(legal)) if cuts else ", ".join(map(self.move, legal))
        return self._say("choices", moves=moves)

    def parse(self, text: str, legal: Sequence[Move]) -> Move:
        """The legal move that the text names, in either language. Raises ValueError, with a sentence for the player."""
        move = read_move(text)
        if move is not None and move in legal:
            return move
        if not legal:
            raise ValueError(self.choices(legal))
        if move is None or isinstance(move, Cut):
            raise ValueError(self._say("no_move", choices=self.choices(legal)))
        raise ValueError(self._say("not_legal", move=self.move(move), choices=self.choices(legal)))

    def game(self, game: GameName) -> str:
        return self._say(f"game.{game}")

    def goal(self, game: GameName) -> str:
        return self._say(f"goal.{game}")

    def players(self, seats: Sequence[SeatView | None]) -> dict[str, str]:
        """Names by id, for the seats of one table or of many. Names that look alike get the start of their id."""
        named = {
            seat.player: seat.name[:_LONGEST_NAME] + "…" * (len(seat.name) > _LONGEST_NAME)
            for seat in seats
            if seat and seat.player and seat.name
        }
        return label_names(
            named, [self._say(word, number=seat) for word in ("bot", "seat") for seat in SEATS]
        )

    def seats(self, seats: Sequence[SeatView | None], you: int | None = None) -> list[str]:
        """What to call each seat. The reader's is marked."""
        labels = self.players(seats)
        names = [
            labels.get((seat and seat.player) or "")
            or self._say("bot" if seat and seat.bot else "seat", number=number)
            for number, seat in enumerate(seats)
        ]
        return [self._say("you", name=name) if number == you else name for number, name in enumerate(names)]

    def table(self, view: View) -> str:
        """The deal, its goal, what lies on the table and whose move it is. A seat's view also shows its hand."""
        names, deal = self.seats(view.seats, view.you), view.deal
        if view.status != "playing" or deal is None:
            seated = ", ".join(name for name, seat in zip(names, view.seats, strict=True) if seat)
            return self._say(f"status.{view.status}", names=seated or "–")
        lines = [self._say("deal", number=deal.number, game=self.game(deal.game)), self.goal(deal.game)]
        lines += self._middle(deal, names)
        if deal.hand:
            lines.append(self._say("hand", cards=", ".join(map(self.card, deal.hand))))
        if view.legal_moves:
            lines.append(self.choices(view.legal_moves))
        elif view.to_move is not None:
            lines.append(self._say("to_move", name=names[view.to_move]))
        return "\n".join(lines)

    def _middle(self, deal: DealView, names: Sequence[str]) -> Iterator[str]:
        def laid(cards: Sequence[Laid]) -> str:
            return ", ".join(f"{names[each.seat]} {self.card(each.card)}" for each in cards)

        if deal.trump:
            yield self._say("trump", suit=self.suit(deal.trump))
        if last := deal.last_trick:
            yield self._say("last_trick", cards=laid(last.cards), name=names[last.winner])
        if cards := deal.count.cards[-3:] if deal.count else deal.trick:
            yield self._say("trick", cards=laid(cards))
        if deal.count:
            yield self._say("count", total=deal.count.total)
        rows = {suit: row for suit in _SYMBOLS if deal.rows and (row := getattr(deal.rows, suit))}
        if rows:
            ends = (dict.fromkeys((row.low + suit, row.high + suit)) for suit, row in rows.items())
            yield self._say("rows", rows=", ".join("–".join(map(self.card, each)) for each in ends))

    def score_sheet(self, table: View | SheetView) -> str:
        """A line for each deal, the totals and, where there are any, the results and the money."""
        names = self.seats(table.seats, table.you if isinstance(table, View) else None)
        rows = [
            (f"{number}. {self.game(GAMES[number].name)}", list(map(signed, scores)))
            for number, scores in enumerate(table.scores or (), start=1)
        ]
        rows.append((self._say("total"), list(map(signed, table.totals))))
        if table.settlement:
            rows.append((self._say("result"), list(map(signed, table.settlement.results))))
        amounts = (
            table.amounts if isinstance(table, SheetView) else table.settlement and table.settlement.amounts
        )
        if table.stake and amounts:
            money = ["+" * (amount > 0) + show_amount(amount, table.stake.currency) for amount in amounts]
            rows.append((table.stake.currency, money))
        # A chat's font has no columns, and a name could hold the bar, so the last lines name each player.
        deals = len(table.scores or ())
        return "\n".join(
            [" | ".join(names)] * bool(deals)
            + [f"{title}: {' | '.join(figures)}" for title, figures in rows[:deals]]
            + [
                f"{title}: {', '.join(map(' '.join, zip(names, figures, strict=True)))}"
                for title, figures in rows[deals:]
            ]
        )

    def notice(self, notice: Notice, names: Mapping[str, str | None] | None = None) -> str:
        """`names` are by player's id. A type that this release does not know gets a general sentence."""

        def name(id: str | None) -> str:
            known = (names or {}).get(id or "")
            return isolate(known) if known else self._say("house" if id == "house" else "somebody")

        amount, currency = notice.amount, notice.currency
        return self._say(
            next(
                filter(PHRASES.__contains__, (f"change.{notice.change}", f"notice.{notice.type}", "notice"))
            ),
            money=f"{show_amount(amount, currency)} {currency}" if amount is not None and currency else "",
            to=name(notice.to),
            payer=name(notice.payer),
            by=name(notice.by),
            reference=isolate(notice.reference or "–"),
        )
