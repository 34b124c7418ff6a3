"""The rights that a book's acts rest on, gathered as its streams are checked and then held against its club."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import convert

from kingas_client.wire.books import Actor
from kingas_domain.books.statements.contents import Contents
from kingas_domain.chain import Head
from kingas_domain.club.state import Club
from kingas_domain.proof.audit.consent import Right, read_club
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.proof.audit.review import ReviewItem
from kingas_domain.receipt import Receipt
from kingas_tools.audit.scope import Scope
from kingas_tools.audit.source import Source


class Consent:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._can_judge = scope.consent and scope.club is None
        # Each with whether its act is due for review.
        self.rights: list[tuple[Right, bool]] = []
        self.club: Club | None = None
        self.head: Head | None = None

    def read(self, source: Source, keys: Sequence[str], earlier: Head | None) -> Iterator[Finding]:
        """Read the club's stream, which must go on from the head that an earlier audit saw."""
        if not (self._scope.consent and (club := self._scope.club)):
            return
        if not (pages := list(source.read("club"))):
            yield Finding("consent", "The club's history is missing.", club)
            return
        events = [event for page in pages for event in page["items"]]
        found = read_club(club, events, convert(pages[-1]["receipt"], Receipt), keys)
        if isinstance(found, Finding):
            yield found
            return
        if earlier and [it["hash"] for it in events[earlier.seq - 1 : earlier.seq]] != [earlier.hash]:
            yield Finding("since", "The club's history is not what an earlier audit saw.", club, earlier.seq)
        self.club, self.head, self._can_judge = found[0], Head(len(events), events[-1]["hash"]), True
        self.rights += [(right, False) for right in found[1]]

    def of_statement(self, contents: Contents) -> None:
        at, by = contents.closed_at, contents.closed_by
        lack = "Somebody who was no treasurer closed the period."
        self.rights.append((Right(contents.id, 1, at, by, by, "treasurer", at, lack), False))

    def in_doubt(self) -> Collection[str]:
        """Whoever had no right of their own to do what they did. They may be the server's staff."""
        return {it.by for it, _ in self.rights if self._can_judge and not it.is_held(self.club, None)}

    def judge(self, actors: Mapping[str, Actor], review: list[ReviewItem]) -> Iterator[Finding]:
        """What older rules allowed is added to the review."""
        items, faulted = {(it.stream, it.seq): it for it in review}, set()
        for right, is_due in self.rights if self._can_judge else ():
            act, actor = (right.stream, right.seq), actors.get(right.by)
            if act in faulted or right.is_held(self.club, actor.role if actor else None):
                continue
            if not right.is_of_older_rules(self.club):
                faulted.add(act)
                yield Finding("consent", f"At seq {right.seq}, by {right.by}: {right.lack}", *act)
            elif is_due:
                if act not in items:
                    items[act] = ReviewItem(
                        [], "", at=right.at, stream=right.stream, seq=right.seq, by=right.by
                    )
                    review.append(items[act])
                items[act].kinds.append("older_rules")
                items[
                    act
                ].detail = f"{items[act].detail} {right.lack} The rules of the time allowed it.".lstrip()
