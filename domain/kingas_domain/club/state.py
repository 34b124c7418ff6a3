"""The state of a club, and how each event changes it."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import assert_never

from msgspec.structs import replace

from kingas_domain.club import events as e
from kingas_domain.errors import UnknownEvent
from kingas_domain.events import Secret
from kingas_domain.terms import DISPUTE_WINDOW_S
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value


class Member(Value, frozen=True):
    """One who has left stays here, since the books still name them and a suspension outlasts leaving."""

    player: str
    joined_at: Timestamp
    added_by: str | None = None
    roles: tuple[e.ClubRole, ...] = ()
    suspended: bool = False
    left: bool = False
    # Whether it was somebody else who made them leave.
    removed: bool = False

    @property
    def is_active(self) -> bool:
        return not (self.suspended or self.left)

    def holds(self, *roles: e.ClubRole) -> bool:
        """An owner may act in every role, and one who is suspended in none."""
        return self.is_active and not {"owner", *roles}.isdisjoint(self.roles)


class Club(Value, frozen=True):
    """`name_seq` and `invite_seq` are the events whose secrets hold the name and the invitation."""

    id: str
    time_zone: str
    currency: str
    invite_hash: str
    members: Mapping[str, Member]
    # By the seq of the event that named each.
    seasons: Mapping[int, e.SeasonNamed]
    # For each member, how they stood from each time on.
    careers: Mapping[str, tuple[tuple[Timestamp, Member], ...]]
    # The keys that are alive, each with its maker.
    keys: Mapping[str, str]
    # When each member's IBAN changed, and under None the club's.
    bank_changes: Mapping[str | None, tuple[Timestamp, ...]]
    # Until `safeguards_adopted` these are the defaults from before it.
    settings: e.ClubSettings = e.ClubSettings()
    # How the club settles from each time on. Adopting the safeguards starts this afresh.
    ways: tuple[tuple[Timestamp, e.SettlesWith], ...] = (("", "members"),)
    safeguarded_since: Timestamp | None = None
    name_seq: int = 1
    invite_seq: int = 1

    @property
    def founded_at(self) -> Timestamp:
        return min(career[0][0] for career in self.careers.values())

    def settled_with(self, at: Timestamp) -> e.SettlesWith:
        """What the setting was at a time."""
        return next(way for since, way in reversed(self.ways) if since <= at)

    def ways_between(self, first: Timestamp, last: Timestamp) -> set[e.SettlesWith]:
        return {self.settled_with(first), *(way for since, way in self.ways if first < since <= last)}

    def member(self, player: str) -> Member | None:
        """A present member, suspended or not."""
        found = self.members.get(player)
        return found if found and not found.left else None

    def holds(self, player: str, *roles: e.ClubRole) -> bool:
        """Whether a player may act in one of these roles. Without any, whether they may act as an owner."""
        found = self.members.get(player)
        return found is not None and found.holds(*roles)

    def member_at(self, player: str, at: Timestamp) -> Member | None:
        """A member as they stood at a time, also if they had left. None if they had yet to join."""
        career = self.careers.get(player, ())
        past = bisect_right(career, at, key=lambda step: step[0])
        return career[past - 1][1] if past else None

    def held(self, player: str, at: Timestamp, *roles: e.ClubRole) -> bool:
        """What `holds` would have said at a time."""
        found = self.member_at(player, at)
        return found is not None and found.holds(*roles)


def begin(club: str, event: e.ClubEvent, secret: Secret, at: Timestamp) -> Club:
    if not isinstance(event, e.ClubCreated):
        raise UnknownEvent(f"Club {club} does not begin with club_created.")
    empty = Club(club, event.time_zone, event.currency, event.invite_hash, {}, {}, {}, {}, {})
    return _with_member(empty, Member(event.created_by, at, roles=("owner",)), at)


def evolve(state: Club, event: e.ClubEvent, seq: int, at: Timestamp) -> Club:
    match event:
        case e.SafeguardsAdopted():
            settings = _safeguarded(state.settings)
            return replace(
                state, settings=settings, ways=(("", settings.settles_with),), safeguarded_since=at
            )
        case e.ClubRenamed():
            return replace(state, name_seq=seq)
        case e.InviteReplaced():
            return replace(state, invite_hash=event.invite_hash, invite_seq=seq)
        case e.SettingsChanged():
            way = event.settings.settles_with
            ways = state.ways if way == state.settings.settles_with else (*state.ways, (at, way))
            return replace(state, settings=event.settings, ways=ways)
        case e.MemberJoined():
            return _with_member(state, Member(event.player, at, event.added_by), at)
        case e.MemberLeft():
            return _with_member(
                state,
                replace(state.members[event.player], left=True, removed=event.by != event.player, roles=()),
                at,
            )
        case e.RolesChanged():
            return _with_member(state, replace(state.members[event.player], roles=event.roles), at)
        case e.SuspensionChanged():
            return _with_member(state, replace(state.members[event.player], suspended=event.suspended), at)
        case e.SeasonNamed():
            return replace(state, seasons={**state.seasons, seq: event})
        case e.SeasonRemoved():
            return replace(
                state, seasons={key: it for key, it in state.seasons.items() if key != event.season}
            )
        case e.KeyMade():
            return replace(state, keys={**state.keys, event.key: event.by})
        case e.KeyRevoked():
            return replace(state, keys={key: maker for key, maker in state.keys.items() if key != event.key})
        case e.BankAccountChanged():
            times = (*state.bank_changes.get(event.player, ()), at)
            return replace(state, bank_changes={**state.bank_changes, event.player: times})
        case e.ClubCreated():
            raise UnknownEvent(f"Event {seq} creates club {state.id} again.")
        case _:
            assert_never(event)


def _with_member(state: Club, member: Member, at: Timestamp) -> Club:
    player = member.player
    career = (*state.careers.get(player, ()), (at, member))
    return replace(
        state, members={**state.members, player: member}, careers={**state.careers, player: career}
    )


def _safeguarded(settings: e.ClubSettings) -> e.ClubSettings:
    """The two unsafe defaults give way. Any other value was chosen, and stays."""
    earlier = e.ClubSettings()
    if settings.settles_with == earlier.settles_with:
        settings = replace(settings, settles_with="opponents")
    if (terms := settings.default_terms).dispute_window_s == earlier.default_terms.dispute_window_s:
        settings = replace(settings, default_terms=replace(terms, dispute_window_s=DISPUTE_WINDOW_S))
    return settings
