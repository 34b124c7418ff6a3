"""Who may bind whom, checked from the log alone. Nothing here is shared with the server's policy.

Each stream gives the rights that its acts rest on. Those are then held against the club's own stream, which is read
last, so that it has every role that an act could have used.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct, ValidationError, convert

from kingas_domain.chain import envelope_union
from kingas_domain.club.decide import CLUB
from kingas_domain.club.events import ClubEvent
from kingas_domain.club.state import Club, Member
from kingas_domain.errors import UnknownEvent
from kingas_domain.events import Secret
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.streams import broken_link
from kingas_domain.receipt import Receipt, is_signed
from kingas_domain.timestamps import Timestamp, later

# An event is stamped a moment before it is stored, and by its own node's clock.
SLACK_MS = 1000

# A `guest` is a member whom somebody added. The last two are keys, which no member can hold as a role.
Standing = Literal["treasurer", "arbiter", "member", "guest", "frontend", "admin"]


class Right(Struct, frozen=True, gc=False):
    """An act, and the standing that `who` must have had at the time `when`. `lack` says what it was if they had not.

    A `safeguard` holds only once the club has adopted them. Before that, the older rules allowed the act.
    """

    stream: str
    seq: int
    at: Timestamp
    by: str
    who: str
    standing: Standing
    when: Timestamp
    lack: str
    safeguard: bool = False

    def is_held(self, club: Club | None, key_role: str | None) -> bool:
        """`key_role` is the role of the key that `by` is, if it is one."""
        if key_role in ("admin", self.standing) and self.who == self.by:
            return True
        if club is None:
            return False
        slack = SLACK_MS if self.when == self.at else 0
        since, until = later(self.when, -slack), later(self.when, slack)
        about_then = (it for at, it in club.careers.get(self.who, ()) if since < at <= until)
        return any(it and self._fits(it) for it in (club.member_at(self.who, since), *about_then))

    def is_of_older_rules(self, club: Club | None) -> bool:
        return self.safeguard and club is not None and self.at <= (club.safeguarded_since or "")

    def _fits(self, member: Member) -> bool:
        match self.standing:
            case "member":
                return not member.left
            case "guest":
                return member.added_by is not None
            case "frontend" | "admin":
                return False
        return member.holds(self.standing)


def needs(
    event: Json,
    by: str,
    standing: Standing,
    lack: str,
    *,
    who: str | None = None,
    when: Timestamp | None = None,
    safeguard: bool = False,
) -> Right:
    at = event["at"]
    return Right(event["stream"], event["seq"], at, by, who or by, standing, when or at, lack, safeguard)


def rights_in(events: Sequence[Json], *, in_club: bool) -> list[Right]:
    """Of a sound partija, sheet or payment."""
    match events[0]["type"]:
        case "partija_opened":
            return list(_of_partija(events, in_club))
        case "sheet_entered":
            return list(_of_sheet(events))
    return list(_of_payment(events))


def _of_partija(events: Sequence[Json], in_club: bool) -> Iterator[Right]:
    seated: dict[int, Json] = {}
    began = ""
    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "seat_taken":
            seated[data["seat"]] = event
        elif kind == "partija_started":
            began = event["at"]
            for it in seated.values() if in_club else ():
                lack = "Somebody who was no member took a staked seat."
                yield needs(it, it["data"]["player"], "member", lack, safeguard=True)
        elif kind == "partija_ended" and data["ended_by"]:
            yield needs(event, data["ended_by"], "admin", "Somebody who was no admin ended the partija.")
        elif kind == "dispute_ruled":
            yield from _of_ruling(event, data["ruled_by"], began, events, in_club=in_club)


def _of_ruling(
    event: Json, by: str, began: Timestamp, events: Sequence[Json], *, in_club: bool = True
) -> Iterator[Right]:
    yield needs(event, by, "arbiter", "Somebody who was no arbiter ruled.")
    accepted = {
        it["data"]["seat"]: it["data"]["arbiter"]
        for it in events[: event["seq"]]
        if it["type"] == "arbiter_accepted" and it["data"]["dispute"] == event["data"].get("dispute")
    }
    if in_club and list(accepted.values()) != [by] * 4:
        lack = "The arbiter lacked that role when this began, and its players had not all accepted them."
        yield needs(event, by, "arbiter", lack, when=began, safeguard=True)


def _of_sheet(events: Sequence[Json]) -> Iterator[Right]:
    terms, began = events[0]["data"], events[0]["at"]
    author, players = terms["entered_by"], terms["players"]
    yield needs(events[0], author, "member", "Somebody who was no member entered the sheet.", safeguard=True)
    backers, is_pending = set[str](), True
    for event in events:
        kind, data = event["type"], event["data"]
        if kind == "partija_settled":
            is_pending = False
        elif kind == "dispute_ruled":
            yield from _of_ruling(event, data["ruled_by"], began, events)
        elif kind == "sheet_confirmed":
            backers.add(by := data["by"])
            if by != data["player"]:
                yield needs(event, by, "treasurer", "Somebody who was no treasurer confirmed for another.")
                lack = "The sheet was confirmed for a player who was no guest."
                yield needs(event, by, "guest", lack, who=data["player"], safeguard=True)
        elif kind == "sheet_amended" and data["binding"]:
            yield from _of_ruling(event, data["by"], began, events)
        elif kind == "sheet_amended":
            by, voids = data["by"], is_pending and data["rows"] is None
            if by != author and (voids or by not in players):
                yield needs(event, by, "treasurer", "Somebody changed the sheet who had no say in it.")
            if voids and not backers <= {by}:
                lack = "The sheet was voided after others had confirmed it, and not by a neutral treasurer."
                yield needs(
                    event, by, "admin" if by in players else "treasurer", lack, when=began, safeguard=True
                )


def _of_payment(events: Sequence[Json]) -> Iterator[Right]:
    paid = events[0]["data"]
    by, restores = paid["recorded_by"], paid.get("restores")
    if by != paid["from" if restores else "to"]:
        lack = "Somebody who was neither the payee nor a treasurer recorded the payment."
        yield needs(events[0], by, "admin" if restores else "treasurer", lack)
    if (last := events[-1])["type"] == "payment_reversed":
        undoer = last["data"]["recorded_by"]
        if restores or undoer != paid["to"] or _is_confirmed(events):
            lack = "Somebody reversed the payment who had no right to."
            yield needs(last, undoer, "admin" if restores else "treasurer", lack)


def _is_confirmed(payment: Sequence[Json]) -> bool:
    paid = payment[0]["data"]
    return paid["recorded_by"] == paid["to"] or any(it["type"] == "payment_confirmed" for it in payment)


def may_restore(paid: Json, original: Sequence[Json]) -> bool:
    """A payer's own record counts only in the place of one that its payee had confirmed, and that was reversed."""
    if not original or any(broken_link(paid["restores"], it, original[:n]) for n, it in enumerate(original)):
        return False
    was = original[0]["data"]
    return (
        all(was.get(member) == paid[member] for member in ("from", "to", "currency"))
        and paid["amount"] <= was["amount"]
        and _is_confirmed(original)
        and original[-1]["type"] == "payment_reversed"
    )


def club_stream(club: str) -> str:
    """What the receipt for a club's events names as its `stream`."""
    return f"club:{club}"


def read_club(
    club: str, events: Sequence[Json], receipt: Receipt, keys: Sequence[str]
) -> tuple[Club, list[Right]] | Finding:
    """The club with the rights that its own changes rest on, or why its stream proves nothing."""
    state: Club | None = None
    rights: list[Right] = []
    seen: list[Json] = []
    for seq, event in enumerate(events, start=1):
        try:
            if broken := broken_link(club, event, seen):
                return Finding("consent", f"At seq {seq}: {broken}", club, seq)
            seen.append(event)
            envelope = convert(event, envelope_union(ClubEvent))
            rights += _of_change(event, state) if state else ()
            state = CLUB.advance(state, [envelope]) if state else CLUB.fold([envelope], Secret())
        except (ValidationError, UnknownEvent, KeyError):
            return Finding("consent", f"At seq {seq}: The event is malformed, or out of place.", club, seq)
    head = (club_stream(club), len(events), events[-1]["hash"] if events else None)
    if not (state and head == (receipt.stream, receipt.seq, receipt.hash)):
        return Finding("consent", "The server signed for another history of the club than it showed.", club)
    if not is_signed(receipt) or receipt.key not in keys:
        return Finding("consent", "The club's history is not signed by a trusted key.", club)
    if state.safeguarded_since is None:
        return Finding("consent", "The club has never adopted the safeguards.", club)
    return state, rights


def _of_change(event: Json, before: Club) -> Iterator[Right]:
    """Within the club's own stream the order is exact, so only the server's staff remain to be asked about."""
    kind, data = event["type"], event["data"]
    by = data.get("by") or data.get("added_by")
    is_own = kind in ("member_left", "bank_account_changed") and by == data["player"]
    is_treasurers = kind == "bank_account_changed" and data["player"] is None
    if by is None or is_own or before.holds(by, "treasurer" if is_treasurers else "owner"):
        return
    # A frontend adds its own players, and takes them out as it erases them.
    is_a_frontends = by not in before.members and kind in (
        "member_joined",
        "member_left",
        "bank_account_changed",
    )
    lack = f"Somebody who was no owner changed the club: {kind.replace('_', ' ')}."
    yield needs(event, by, "frontend" if is_a_frontends else "admin", lack)
