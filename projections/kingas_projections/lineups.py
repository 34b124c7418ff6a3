"""Who played in what. Each read model that needs it keeps a `Lineup`, and this is the one fold of it."""

from msgspec import Struct, field

from kingas_domain.events import Event
from kingas_domain.partija import events as e
from kingas_domain.sheet.events import SheetEntered

LineupEvent = (
    e.ClubAssigned
    | e.SeatTaken
    | e.SeatLeft
    | e.SeatWentAway
    | e.SeatCameBack
    | e.PartijaEnded
    | SheetEntered
)


class Lineup(Struct, kw_only=True):
    """Of a partija or a sheet. A document derives from it, so that no projection waits for another."""

    seats: list[e.SeatTaken | None] = field(default_factory=lambda: [None] * 4)
    away: list[int] = field(default_factory=list)
    club: str | None = None
    # One that ended before any deal was scored counts nowhere.
    ended_unscored: bool = False

    @property
    def players(self) -> list[str]:
        """In the order of their seats, without bots."""
        return [sitter.player for sitter in self.seats if sitter and sitter.player]

    @property
    def counts(self) -> bool:
        """Whether four people played at least a deal."""
        return len(self.players) == 4 and not self.ended_unscored

    def follow(self, event: Event) -> None:
        """Any event but a `LineupEvent` changes nothing."""
        match event:
            case SheetEntered():
                self.club = event.club
                self.seats = [e.SeatTaken(seat, player, "") for seat, player in enumerate(event.players)]
            case e.ClubAssigned():
                self.club = event.club
            case e.SeatTaken():
                self.seats[event.seat] = event
            case e.SeatLeft():
                self.seats[event.seat] = None
            case e.SeatWentAway():
                self.away = sorted({*self.away, event.seat})
            case e.SeatCameBack():
                self.away = [seat for seat in self.away if seat != event.seat]
            case e.PartijaEnded():
                self.ended_unscored = event.deal == 1
