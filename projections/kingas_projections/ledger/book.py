"""Which entries each event makes."""

from msgspec import Struct

from kingas_domain.books.ledger import Entry, EntryKind, EntrySource, Posting, hash_after
from kingas_domain.books.payments import ClubPaymentRecorded, PaymentRecorded, PaymentReversed
from kingas_domain.chain import Head
from kingas_domain.partija import events as e
from kingas_domain.sheet.events import SheetEntered
from kingas_domain.terms import Shuffle
from kingas_domain.timestamps import END_OF_TIME
from kingas_projections.lineups import Lineup
from kingas_projections.projection import CannotApply, Placed

LedgerEvent = e.TableEvent | PaymentRecorded | ClubPaymentRecorded | PaymentReversed | SheetEntered


class Reversible(Struct):
    """The entry that the next reversal would undo."""

    number: int
    postings: list[Posting]


class Source(Lineup):
    """What the ledger remembers of a staked partija, or of a payment or a `paper` sheet, which have no `shuffle`."""

    currency: str
    shuffle: Shuffle | None = None
    paid_on: str | None = None
    standing: Reversible | None = None
    revision: int | None = None
    window_ends: str | None = None
    open_disputes: int = 0
    paper: bool = False

    @property
    def contestable_until(self) -> str | None:
        if self.standing is None or self.window_ends is None:
            return None
        return END_OF_TIME if self.open_disputes else self.window_ends


def club_named_by(event: LedgerEvent) -> str | None:
    return event.club if isinstance(event, e.ClubAssigned | ClubPaymentRecorded | SheetEntered) else None


class Book:
    """Takes events in the feed's order, and gathers new entries by club. None stands for the server's book."""

    def __init__(self, heads: dict[str | None, Head], sources: dict[str, Source]) -> None:
        self.heads = heads
        self.sources = sources
        self.entries: dict[str | None, list[Entry]] = {}

    def take(self, event: Placed[LedgerEvent]) -> None:
        match data := event.data:
            case PaymentRecorded():
                source = self.sources[event.stream] = Source(
                    data.currency, paid_on=data.paid_on, club=club_named_by(data)
                )
                postings = [Posting(data.payer, data.amount), Posting(data.to, -data.amount)]
                source.standing = Reversible(self._post(event, "payment", postings).number, postings)
            case PaymentReversed():
                if event.stream not in self.sources:
                    raise CannotApply("the payment that it reverses is not in the ledger")
                self._reverse(event)
            case SheetEntered(stake=stake):
                if stake:
                    source = self.sources[event.stream] = Source(stake.currency, paper=True)
                    source.follow(data)
            case e.PartijaOpened(stake=stake) if stake:
                self.sources[event.stream] = Source(stake.currency, data.shuffle)
            case _ if event.stream in self.sources:
                self._take_staked(event, data, self.sources[event.stream])

    def _take_staked(self, event: Placed[LedgerEvent], data: e.TableEvent, source: Source) -> None:
        source.follow(data)
        match data:
            case e.DisputeOpened():
                source.open_disputes += 1
            case e.DisputeWithdrawn():
                source.open_disputes -= 1
            case e.DisputeRuled():
                source.open_disputes -= 1
                self._post(event, "memo", [])
            case e.PartijaVoided():
                self._reverse(event)
            case e.PartijaSettled():
                self._reverse(event)
                if not source.ended_unscored:
                    self._settle(event, source, data)

    def _settle(self, event: Placed[LedgerEvent], source: Source, settled: e.PartijaSettled) -> None:
        players = source.players
        if len(set(players)) != 4 or settled.currency != source.currency:
            raise CannotApply("the settlement is not between four players in the stake's currency")
        postings = [Posting(*pair) for pair in zip(players, settled.amounts, strict=True)]
        source.revision, source.window_ends = settled.revision, settled.contestable_until
        source.standing = Reversible(self._post(event, "settlement", postings).number, postings)

    def _reverse(self, event: Placed[LedgerEvent]) -> None:
        source = self.sources[event.stream]
        if standing := source.standing:
            negated = [Posting(posting.account, -posting.amount) for posting in standing.postings]
            self._post(event, "reversal", negated).reverses = standing.number
            source.standing = None

    def _post(self, event: Placed[LedgerEvent], kind: EntryKind, postings: list[Posting]) -> Entry:
        if sum(posting.amount for posting in postings):
            raise CannotApply("its postings do not sum to zero")
        source = self.sources[event.stream]
        head = self.heads[source.club]
        entry = Entry(
            number=head.seq + 1,
            at=event.at,
            kind=kind,
            partija=event.stream if source.shuffle or source.paper else None,
            source=EntrySource(event.stream, event.seq, event.hash),
            currency=source.currency,
            postings=postings,
            hash="",
            reverses=None,
            revision=None if kind == "memo" else source.revision,
            shuffle=source.shuffle,
            paid_on=source.paid_on,
            balances=None,
        )
        entry.hash = hash_after(head.hash, entry)
        self.heads[source.club] = Head(entry.number, entry.hash)
        self.entries.setdefault(source.club, []).append(entry)
        return entry
