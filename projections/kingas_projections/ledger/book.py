"""Which entries each event makes."""

from msgspec import Struct, field

from kingas_domain.money.payments import PaymentRecorded
from kingas_domain.partija import events as e
from kingas_domain.proof.chain import Head
from kingas_domain.terms import Shuffle
from kingas_projections.feed import FeedEvent
from kingas_projections.ledger.entry import Entry, EntryKind, EntrySource, Posting, hash_after
from kingas_projections.projection import CannotApply

_END_OF_TIME = "9999-12-31T23:59:59.999Z"


class Reversible(Struct):
    """The entry that the next reversal would undo."""

    number: int
    postings: list[Posting]


class Source(Struct):
    """What the ledger remembers of a staked partija, or of a payment, which has no `shuffle`."""

    currency: str
    shuffle: Shuffle | None = None
    paid_on: str | None = None
    players: list[str | None] = field(default_factory=lambda: [None] * 4)
    standing: Reversible | None = None
    revision: int | None = None
    window_ends: str | None = None
    open_disputes: int = 0

    @property
    def contestable_until(self) -> str | None:
        if self.standing is None or self.window_ends is None:
            return None
        return _END_OF_TIME if self.open_disputes else self.window_ends


class Book:
    """Takes events in the feed's order, and gathers the `entries` that follow a head."""

    def __init__(self, head: Head, sources: dict[str, Source]) -> None:
        self.head = head
        self.sources = sources
        self.entries: list[Entry] = []

    def take(self, event: FeedEvent) -> None:
        if event.type == "partija_opened":
            terms = event.read(e.PartijaOpened)
            if terms.stake:
                self.sources[event.stream] = Source(terms.stake.currency, terms.shuffle)
        elif event.type == "payment_recorded":
            paid = event.read(PaymentRecorded)
            source = self.sources[event.stream] = Source(paid.currency, paid_on=paid.paid_on)
            postings = [Posting(paid.payer, paid.amount), Posting(paid.to, -paid.amount)]
            source.standing = Reversible(self._post(event, "payment", postings).number, postings)
        elif event.type == "payment_reversed":
            if event.stream not in self.sources:
                raise CannotApply("the payment that it reverses is not in the ledger")
            self._reverse(event)
        elif event.stream in self.sources:
            self._take_staked(event, self.sources[event.stream])

    def _take_staked(self, event: FeedEvent, source: Source) -> None:
        match event.type:
            case "seat_taken":
                # Every seat is taken before play, so whoever took one last is who played in it.
                taken = event.read(e.SeatTaken)
                source.players[taken.seat] = taken.player
            case "dispute_opened":
                source.open_disputes += 1
            case "dispute_ruled":
                source.open_disputes -= 1
                self._post(event, "memo", [])
            case "partija_voided":
                self._reverse(event)
            case "partija_settled":
                self._reverse(event)
                self._settle(event, source, event.read(e.PartijaSettled))

    def _settle(self, event: FeedEvent, source: Source, settled: e.PartijaSettled) -> None:
        players = [player for player in source.players if player]
        if len(set(players)) != 4 or settled.currency != source.currency:
            raise CannotApply("the settlement is not between four players in the stake's currency")
        postings = [Posting(*pair) for pair in zip(players, settled.amounts, strict=True)]
        source.revision, source.window_ends = settled.revision, settled.contestable_until
        source.standing = Reversible(self._post(event, "settlement", postings).number, postings)

    def _reverse(self, event: FeedEvent) -> None:
        source = self.sources[event.stream]
        if standing := source.standing:
            negated = [Posting(posting.account, -posting.amount) for posting in standing.postings]
            self._post(event, "reversal", negated).reverses = standing.number
            source.standing = None

    def _post(self, event: FeedEvent, kind: EntryKind, postings: list[Posting]) -> Entry:
        if sum(posting.amount for posting in postings):
            raise CannotApply("its postings do not sum to zero")
        source = self.sources[event.stream]
        entry = Entry(
            number=self.head.seq + 1,
            at=event.at,
            kind=kind,
            partija=event.stream if source.shuffle else None,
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
        entry.hash = hash_after(self.head.hash, entry)
        self.head = Head(entry.number, entry.hash)
        self.entries.append(entry)
        return entry
