"""The state of a club, and how each event changes it."""

from collections.abc import Mapping
from typing import Any, assert_never

from msgspec.structs import replace

from kingas_domain.club import events as e
from kingas_domain.errors import UnknownEvent
from kingas_domain.events import Secret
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

    @property
    def is_active(self) -> bool:
        return not (self.suspended or self.left)


class Club(Value, frozen=True):
    """`name_seq` and `invite_seq` are the events whose secrets hold the name and the invitation."""

    id: str
    time_zone: str
    currency: str
    invite_hash: str
    members: Mapping[str, Member]
    # By the seq of the event that named each.
    seasons: Mapping[int, e.SeasonNamed]
    settings: e.ClubSettings = e.ClubSettings()
    name_seq: int = 1
    invite_seq: int = 1

    def member(self, player: str) -> Member | None:
        """A present member, suspended or not."""
        found = self.members.get(player)
        return found if found and not found.left else None

    def holds(self, player: str, *roles: e.ClubRole) -> bool:
        """Whether a player may act in one of these roles. An owner may act in all, and one who is suspended in none."""
        found = self.members.get(player)
        return found is not None and found.is_active and not {"owner", *roles}.isdisjoint(found.roles)


def begin(club: str, event: e.ClubEvent, secret: Secret, at: Timestamp) -> Club:
    if not isinstance(event, e.ClubCreated):
        raise UnknownEvent(f"Club {club} does not begin with club_created.")
    founder = Member(event.created_by, at, roles=("owner",))
    return Club(club, event.time_zone, event.currency, event.invite_hash, {founder.player: founder}, {})


def evolve(state: Club, event: e.ClubEvent, seq: int, at: Timestamp) -> Club:
    match event:
        case e.ClubRenamed():
            return replace(state, name_seq=seq)
        case e.InviteReplaced():
            return replace(state, invite_hash=event.invite_hash, invite_seq=seq)
        case e.SettingsChanged():
            return replace(state, settings=event.settings)
        case e.MemberJoined():
            return replace(
                state, members={**state.members, event.player: Member(event.player, at, event.added_by)}
            )
        case e.MemberLeft():
            return _with_member(state, event.player, left=True, roles=())
        case e.RolesChanged():
            return _with_member(state, event.player, roles=event.roles)
        case e.SuspensionChanged():
            return _with_member(state, event.player, suspended=event.suspended)
        case e.SeasonNamed():
            return replace(state, seasons={**state.seasons, seq: event})
        case e.SeasonRemoved():
            return replace(
                state, seasons={key: it for key, it in state.seasons.items() if key != event.season}
            )
        case e.ClubCreated():
            raise UnknownEvent(f"Event {seq} creates club {state.id} again.")
        case _:
            assert_never(event)


def _with_member(state: Club, player: str, **changes: Any) -> Club:
    return replace(state, members={**state.members, player: replace(state.members[player], **changes)})
