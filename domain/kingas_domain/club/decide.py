"""From a club and a command to events, or to a refusal."""

import hmac
from typing import assert_never, get_args

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.canonical import digest
from kingas_domain.club import commands as c
from kingas_domain.club import events as e
from kingas_domain.club.state import Club, begin, evolve
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Fact, Secret
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.timestamps import Timestamp

MOST_MEMBERS = 500
MOST_SEASONS = 100
MOST_JOININGS = 5000
MOST_EVENTS = 20_000

ClubDecision = Decision[Club, e.ClubEvent]


def create_club(founder: str, name: str, time_zone: str, currency: str, invite: str) -> Fact:
    return Fact(e.ClubCreated(founder, time_zone, currency, digest(invite)), Secret(name=name, invite=invite))


def is_invited(state: Club, invite: str | None) -> bool:
    return invite is not None and hmac.compare_digest(digest(invite), state.invite_hash)


def check_currency(state: Club, currency: str) -> None:
    if currency != state.currency:
        raise AgainstTheRules(
            "wrong_currency", f"This club keeps its books in {state.currency}, not {currency}."
        )


def check_stake(state: Club, per_point: int | None) -> None:
    highest = state.settings.highest_stake
    if per_point and highest and per_point > highest:
        most = f"{show_amount(highest, state.currency)} {state.currency}"
        raise AgainstTheRules("stake_too_high", f"The highest stake in this club is {most} a point.")


def decide(state: Club, command: c.ClubCommand, seq: int, at: Timestamp) -> ClubDecision:
    decision: ClubDecision = Decision(evolve, state, seq, at)
    if seq >= MOST_EVENTS and not isinstance(command, c.Leave):
        raise WrongMoment("too_many", f"A club can be changed {MOST_EVENTS:,} times.")
    match command:
        case c.Rename():
            decision.emit(e.ClubRenamed(command.by), Secret(name=command.name))
        case c.ReplaceInvite():
            decision.emit(e.InviteReplaced(command.by, digest(command.invite)), Secret(invite=command.invite))
        case c.ChangeSettings():
            if command.settings != state.settings:
                decision.emit(e.SettingsChanged(command.by, command.settings))
                check_stake(decision.state, command.settings.default_terms.per_point)
        case c.Join():
            _join(decision, command)
        case c.Leave():
            if state.member(command.player):
                decision.emit(e.MemberLeft(command.player, command.by))
        case c.ChangeRoles():
            roles = tuple(role for role in get_args(e.ClubRole) if role in command.roles)
            if (member := state.member(command.player)) and member.roles != roles:
                decision.emit(e.RolesChanged(command.player, command.by, roles))
        case c.ChangeSuspension():
            if state.members[command.player].suspended != command.suspended:
                decision.emit(e.SuspensionChanged(command.player, command.by, command.suspended))
        case c.NameSeason():
            if len(state.seasons) >= MOST_SEASONS:
                raise WrongMoment("too_many", f"A club may have {MOST_SEASONS} seasons.")
            decision.emit(e.SeasonNamed(command.by, command.since, command.before), Secret(name=command.name))
        case c.RemoveSeason():
            if command.season in state.seasons:
                decision.emit(e.SeasonRemoved(command.by, command.season))
        case _:
            assert_never(command)
    if not any(decision.state.holds(player) for player in decision.state.members):
        raise WrongMoment("last_owner", "A club must keep an owner. Make another member an owner first.")
    return decision


def _join(decision: ClubDecision, command: c.Join) -> None:
    state = decision.state
    if state.member(command.player):
        return
    if (former := state.members.get(command.player)) and former.suspended:
        raise WrongMoment("suspended", "You were suspended from this club. An owner can lift that.")
    if sum(not member.left for member in state.members.values()) >= MOST_MEMBERS:
        raise WrongMoment("too_many", f"A club may have {MOST_MEMBERS} members.")
    # Whoever holds the invitation could otherwise join and leave until the owner had no events left.
    if command.added_by is None and decision.seq - state.invite_seq >= MOST_JOININGS:
        raise WrongMoment("too_many", "This invitation is worn out. An owner can replace it.")
    decision.emit(e.MemberJoined(command.player, command.added_by))


CLUB = Aggregate("club", e.ClubEvent, begin, evolve, decide)
