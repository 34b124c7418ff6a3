"""What is sound in one stream, but needs a person's judgement."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Literal

from msgspec import Struct, field

from kingas_domain.books.ledger import Posting
from kingas_domain.proof.audit.due import Json
from kingas_domain.timestamps import Timestamp

ReviewKind = Literal[
    "ruling",
    "own_dispute",
    "late_correction",
    "unconfirmed_payment",
    "reversed_payment",
    "arranged",
    "ended_early",
    "clock_played",
    "confirmed_for_another",
    "through_a_players_key",
    "new_device_key",
    "unsigned",
    "older_rules",
    "netted",
    "link_code",
    "changed_key",
    "changed_name",
]

# A tenth of a seat's moves is about a whole deal.
MUCH_BY_THE_CLOCK = 10

_CONSEQUENCES = ("partija_settled", "partija_voided")
_ENDED = {"vote": "by a vote", "idle": "after 14 days without a move", "admin": "by an admin"}


class ReviewItem(Struct):
    """One act, with every reason to look at it, so that its money counts once.

    `amount` is the sum of the `postings` above zero, or else the balance that was at stake. `about` are the players
    whom it was done to, and `text` is what its author wrote. `names` and `by_role` are only the server's word.
    """

    kinds: list[ReviewKind]
    detail: str
    amount: int = 0
    currency: str | None = None
    postings: list[Posting] = field(default_factory=list)
    at: Timestamp | None = None
    stream: str | None = None
    seq: int | None = None
    by: str | None = None
    by_role: str | None = None
    about: list[str] = field(default_factory=list)
    text: str | None = None
    names: dict[str, str | None] = field(default_factory=dict)


class Closing(Struct, frozen=True):
    """A checkpoint or a statement. It holds the entries up to `seq` that are older than `before`, if it has that."""

    name: str
    seq: int
    before: Timestamp | None = None

    def holds(self, entry: Json) -> bool:
        return bool(entry["number"] <= self.seq and (self.before is None or entry["at"] < self.before))


def review_stream(
    events: Sequence[Json], due: Sequence[Json], entries: Sequence[Json], closings: Sequence[Closing]
) -> list[ReviewItem]:
    """The events are sound, and the entries are the first of those that are due."""
    terms = events[0]["data"]
    if "stake" in terms and terms["stake"] is None:
        return []
    review = _Review(events, due, (terms.get("stake") or terms)["currency"])
    match events[0]["type"]:
        case "partija_opened":
            _of_partija(review, events)
        case "sheet_entered":
            _of_sheet(review, events)
        case _:
            _of_payment(review, events)
    for reversal, closing in _late_reversals(due, entries, closings):
        event = events[reversal["source"]["seq"] - 1]
        cause = events[event["seq"] - 2] if event["type"] in _CONSEQUENCES else event
        review.note(cause, "late_correction", f"It undoes an entry of {closing.name}.")
    return list(review.items.values())


class _Review:
    def __init__(self, events: Sequence[Json], due: Sequence[Json], currency: str) -> None:
        self._events, self._currency = events, currency
        self._due: dict[int, list[Json]] = {}
        for entry in due:
            self._due.setdefault(entry["source"]["seq"], []).extend(entry["postings"])
        self.items: dict[int, ReviewItem] = {}

    def note(
        self, event: Json, kind: ReviewKind, detail: str, moved: Mapping[str, int] | None = None
    ) -> ReviewItem:
        """Unless `moved` says otherwise, the money is what the event and its consequence post."""
        if (item := self.items.get(event["seq"])) is None:
            item = self.items[event["seq"]] = self._item(
                event, self._posted(event) if moved is None else moved
            )
        item.kinds.append(kind)
        item.detail = f"{item.detail} {detail}".lstrip()
        return item

    def _posted(self, event: Json) -> Counter[str]:
        seq, moved = event["seq"], Counter[str]()
        follows = seq < len(self._events) and self._events[seq]["type"] in _CONSEQUENCES
        for posting in self._due.get(seq + follows, ()):
            moved[posting["account"]] += posting["amount"]
        return moved

    def _item(self, event: Json, moved: Mapping[str, int]) -> ReviewItem:
        data, secret = event["data"], event.get("secret") or {}
        authors = (data.get(member) for member in ("ruled_by", "recorded_by", "ended_by", "by"))
        return ReviewItem(
            kinds=[],
            detail="",
            amount=sum(amount for amount in moved.values() if amount > 0),
            currency=self._currency,
            postings=[Posting(account, amount) for account, amount in moved.items() if amount],
            at=event["at"],
            stream=event["stream"],
            seq=event["seq"],
            by=next(filter(None, authors), None),
            text=secret.get("reason") or secret.get("reference"),
        )


def _of_partija(review: _Review, events: Sequence[Json]) -> None:
    terms = events[0]["data"]
    players: dict[int, str] = {}
    scores: dict[int, list[int]] = {}
    openers: dict[str, str] = {}
    holders: dict[str, list[str]] = {}
    moves, by_clock = Counter[int](), Counter[int]()
    started = end = None

    def worth() -> Counter[str]:
        totals = [sum(deal[seat] for deal in scores.values()) for seat in range(4)]
        per_point = terms["stake"]["per_point"]
        return Counter(
            {players[seat]: (4 * total - sum(totals)) * per_point for seat, total in enumerate(totals)}
        )

    for event in events:
        kind, data = event["type"], event["data"]
        if "by" in data:
            moves[data["seat"]] += 1
            by_clock[data["seat"]] += data["by"] == "clock"
        elif kind == "seat_taken":
            players[data["seat"]] = data["player"]
            holders[data["player"]] = data.get("key_held_by", [])
        elif kind == "partija_started":
            started = event
        elif kind == "deal_scored":
            scores[data["deal"]] = data["scores"]
        elif kind == "partija_settled":
            end = end or events[event["seq"] - 2]
        elif kind == "dispute_opened":
            openers[data["dispute"]] = data["opened_by"]
        elif kind == "dispute_ruled":
            # A ruling in the midst of play posts nothing, and yet it decides who gets money.
            before = worth()
            if data["outcome"] == "void":
                scores.clear()
            elif data["scores"] is not None:
                scores[data["deal"]] = data["scores"]
            (moved := worth()).subtract(before)
            _note_ruling(review, event, openers, moved)
        elif kind == "partija_abandoned" and data["cause"] == "restore":
            # Only the server says that there was a restore, and whoever was winning loses by it.
            lost = {player: -amount for player, amount in worth().items()}
            review.note(event, "ended_early", "The server voided the partija after a restore.", lost)

    watched = [it for it in players.values() if set(holders[it]) & set(players.values()) - {it}]
    if end and watched:
        detail = "A seat was played through a key whose maker sat at the table."
        review.note(end, "through_a_players_key", detail).about = watched
    if end and end["type"] == "partija_ended":
        how = f"{_ENDED[end['data']['cause']]}, in deal {end['data']['deal']}"
        review.note(end, "ended_early", f"The partija was ended early, {how}.")
    if started and terms["shuffle"] == "arranged":
        unsettled = "" if end else " The partija is not settled."
        item = review.note(
            end or started, "arranged", f"Whoever opened the table chose the packs.{unsettled}"
        )
        item.by = item.by or terms["opened_by"]
    if end and (
        seats := [seat for seat in sorted(moves) if by_clock[seat] * MUCH_BY_THE_CLOCK >= moves[seat]]
    ):
        shares = ", and ".join(f"{by_clock[seat]} of seat {seat}'s {moves[seat]} moves" for seat in seats)
        review.note(end, "clock_played", f"The clock made {shares}.").about = [
            players[seat] for seat in seats
        ]


def _note_ruling(
    review: _Review, event: Json, openers: Mapping[str, str], moved: Mapping[str, int] | None = None
) -> None:
    data = event["data"]
    review.note(event, "ruling", f"A ruling on deal {data['deal']}: {data['outcome']}.", moved)
    if data["ruled_by"] == openers[data["dispute"]]:
        review.note(event, "own_dispute", "Its author had opened the dispute.")


def _of_sheet(review: _Review, events: Sequence[Json]) -> None:
    openers: dict[str, str] = {}
    # The confirmations for another that the next settlement will rest on.
    proxies: list[Json] = []

    def note_proxies(event: Json, detail: str) -> None:
        item = review.note(event, "confirmed_for_another", detail)
        item.by, item.about = proxies[-1]["data"]["by"], [proxy["data"]["player"] for proxy in proxies]

    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "dispute_opened":
            openers[data["dispute"]] = data["opened_by"]
        elif kind == "dispute_ruled":
            _note_ruling(review, event, openers)
        elif kind == "sheet_amended":
            proxies = []
            if data["binding"]:
                done = "voided" if data["rows"] is None else "corrected"
                review.note(event, "ruling", f"An arbiter {done} the sheet, without a dispute.")
        elif kind == "sheet_confirmed" and data["by"] != data["player"]:
            proxies.append(event)
        elif kind in _CONSEQUENCES:
            if proxies and (cause := events[event["seq"] - 2])["type"] == "sheet_confirmed":
                note_proxies(cause, "Not every player confirmed the sheet in person.")
            proxies = []
    if proxies:
        note_proxies(proxies[-1], "The sheet was confirmed for another, and waits for more confirmations.")


def _of_payment(review: _Review, events: Sequence[Json]) -> None:
    paid, by_type = events[0]["data"], {event["type"]: event for event in events}
    reversal = by_type.get("payment_reversed")
    if paid["recorded_by"] != paid["to"] and "payment_confirmed" not in by_type:
        undone = " It has been reversed." if reversal else ""
        detail = (
            "The payer has restored a payment."
            if paid.get("restores")
            else "The payee did not confirm this payment."
        )
        review.note(events[0], "unconfirmed_payment", detail + undone)
    elif reversal and reversal["data"]["recorded_by"] != paid["from"]:
        review.note(reversal, "reversed_payment", "A payment was reversed after its payee had confirmed it.")


def _late_reversals(
    due: Sequence[Json], entries: Sequence[Json], closings: Sequence[Closing]
) -> Iterator[tuple[Json, Closing]]:
    """Each reversal that falls outside a closing which holds the entry that it undoes."""
    standing = None
    for wanted, entry in zip_longest(due, entries):
        if wanted["kind"] == "reversal" and standing:
            for closing in closings:
                if closing.holds(standing) and not (entry and closing.holds(entry)):
                    yield wanted, closing
                    break
        elif wanted["kind"] != "memo":
            standing = entry
