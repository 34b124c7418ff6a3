"""What every game must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from kingas_domain.cards import Card, Cards
from kingas_domain.errors import AgainstTheRules
from kingas_domain.games.deal import Charge, Deal, GameName, Trick
from kingas_domain.terms import Rules


class Game(ABC):
    name: GameName
    has_tricks = False
    has_trump = False
    has_passes = False

    def playable(self, deal: Deal) -> Cards:
        """The cards that the seat to move may lay."""
        return deal.hand

    def objection(self, deal: Deal) -> AgainstTheRules:
        """Why the other cards of that hand may not be laid."""
        return AgainstTheRules("does_not_fit", "That card cannot be laid now.")

    def counted(self, trick: Trick, index: int) -> list[int]:
        """The places in a trick of what this game counts. A trick that counts as a whole is its last card."""
        return []

    def count_with(self, deal: Deal, card: Card) -> int | None:
        """The running count once this card is laid, in a game that keeps one."""
        return None

    def taken(self, deal: Deal) -> tuple[int, ...]:
        """How many of the things that this game counts each seat has."""
        return deal.taken

    @abstractmethod
    def is_over(self, deal: Deal, rules: Rules) -> bool: ...

    @abstractmethod
    def charges(self, deal: Deal, rules: Rules, last_turn: int) -> Iterator[Charge]: ...
