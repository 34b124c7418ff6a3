"""Money that was bound otherwise than its player is used to: by a new key, or unsigned where they usually sign."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct, field

from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.review import ReviewItem, ReviewKind
from kingas_domain.timestamps import Timestamp


class Binding(Struct, frozen=True, order=True):
    """A player's first act in a stream with this `key`, or with none. `amount` is what the stream posts to them."""

    at: Timestamp
    stream: str
    seq: int
    player: str
    key: str | None
    amount: int
    currency: str


class Habit(Struct):
    """A player's keys so far. `lead` is how many more bindings were signed than unsigned, since the first key."""

    keys: list[str] = field(default_factory=list)
    lead: int = 0


def bindings_in(events: Sequence[Json], due: Sequence[Json]) -> list[Binding]:
    """The events are sound, and `due` are the entries that they call for."""
    terms, posted = events[0]["data"], Counter[str]()
    if not (money := terms.get("stake", terms)):
        return []
    for posting in (posting for entry in due for posting in entry["postings"]):
        posted[posting["account"]] += posting["amount"]
    seats: dict[int, str] = {}
    found: dict[tuple[str, str | None], Binding] = {}
    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "seat_taken":
            player = seats[data["seat"]] = data["player"]
        elif kind in ("sheet_confirmed", "payment_confirmed"):
            player = data["by"]
        elif kind == "vote_cast" or data.get("by") == "player":
            player = seats[data["seat"]]
        else:
            continue
        if (player, key := (data.get("signed") or {}).get("key")) not in found:
            place = event["at"], event["stream"], event["seq"]
            amount = abs(posted[data.get("player", player)])
            found[player, key] = Binding(*place, player, key, amount, money["currency"])
    return list(found.values())


def review_habits(bindings: Iterable[tuple[Binding, bool]], habits: dict[str, Habit]) -> Iterator[ReviewItem]:
    """Each binding comes with whether it is due for review, and is added to `habits`. A first key is trusted."""
    for binding, is_due in sorted(bindings):
        habit, key = habits.setdefault(binding.player, Habit()), binding.key
        if is_due and key is None and habit.keys and habit.lead >= 0:
            yield _item(binding, "unsigned", "It is unsigned, and this player usually signs.")
        if key and key not in habit.keys:
            if is_due and habit.keys:
                yield _item(binding, "new_device_key", f"It is this player's first act with the key {key}.")
            habit.keys.append(key)
        # What a player did before their first key says nothing of their habit since.
        if habit.keys:
            habit.lead += 1 if key else -1


def _item(it: Binding, kind: ReviewKind, detail: str) -> ReviewItem:
    return ReviewItem([kind], detail, it.amount, it.currency, [], it.at, it.stream, it.seq, it.player)
