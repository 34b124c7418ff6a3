"""The deal in play, whose seed is still secret.

Each seat is taken to hold just the cards that it is seen to have. Holding fewer cards never makes a legal
move illegal, so an honest deal passes `decide` with these hands, while a revoke fails as soon as the record
shows the card that was held back.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from kingas_domain.cards import HEIGHT, PACK, Cards, as_hand
from kingas_domain.events import Secret
from kingas_domain.games.deal import Deal
from kingas_domain.partija import events as e
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.proof.verifier.verdict import Fault
from kingas_domain.values import SEATS, left_of


class HiddenDeal:
    """`rest` is the log after the deal's `deal_started`."""

    def __init__(self, dealer: int, rest: Sequence[PartijaEnvelope], secrets: Mapping[int, Secret]) -> None:
        self._hands: list[list[str]] = [[] for _ in SEATS]
        self._turned: Cards = ()
        for envelope in rest:
            match event := envelope.data:
                case e.CardsDealt() if envelope.seq in secrets:
                    self._show_dealt(envelope.seq, event, secrets[envelope.seq])
                case e.TrumpFixed():
                    self._turned = self._show(left_of(dealer), event.turned[:3])
                case e.CardPlayed():
                    self._show(event.seat, (event.card,))
                case e.DealStarted():
                    break

    def _show(self, seat: int, cards: Cards) -> Cards:
        """Give a seat those of the cards that it can have, and say which they are."""
        hand = self._hands[seat]
        for card in cards:
            if card in HEIGHT and len(hand) < 8 and not any(card in held for held in self._hands):
                hand.append(card)
        return tuple(dict.fromkeys(card for card in cards if card in hand))

    def _show_dealt(self, seq: int, event: e.CardsDealt, secret: Secret) -> None:
        hands = secret.hands or ()
        shown = tuple(self._show(seat, cards) for seat, cards in zip(SEATS, hands, strict=False))
        if shown != hands or tuple(map(len, hands)) != event.counts:
            raise Fault("outcomes", seq, "The hands in the secret cannot have come from one pack.")

    def as_seen(self, deal: Deal) -> Deal:
        """The deal with the hands that are known, and a pack that turns up the cards that were turned."""
        if deal.phase == "trump":
            others = tuple(card for card in PACK if card not in self._turned)
            return replace(deal, pack=(*others[:12], *self._turned, *others[12:]))
        laid = {
            laid.card for cards in (deal.table, *(trick.cards for trick in deal.tricks)) for laid in cards
        }
        return replace(deal, hands=tuple(as_hand(set(hand) - laid) for hand in self._hands))
