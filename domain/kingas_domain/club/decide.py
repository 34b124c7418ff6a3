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
MOST_BANK_CHANGES = 100

ClubDecision = Decision[Club, e.ClubEvent]


def create_club(
    founder: str, name: str, time_zone: str, currency: str, invite: str, via: str | None = None
) -> Fact:
    """The first event, which `AdoptSafeguards` is to follow in the same append."""
    created = e.ClubCreated(founder, time_zone, currency, digest(invite), via=via)
    return Fact(created, Secret(name=name, invite=invite))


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


def check_dispute_window(state: Club, window_s: int) -> None:
    if window_s < (least := state.settings.default_terms.dispute_window_s):
        raise AgainstTheRules(
            "window_too_short", f"At this club's tables, `dispute_window_s` is at least {least}."
        )


def decide(state: Club, command: c.ClubCommand, seq: int, at: Timestamp) -> ClubDecision:
    decision: ClubDecision = Decision(evolve, state, seq, at)
    # Members change their IBANs unasked, and must not use up the changes that are left to the owners.
    changes = seq - sum(len(times) for player, times in state.bank_changes.items() if player)
    if changes >= MOST_EVENTS and not isinstance(command, c.Leave | c.RevokeKey | c.ChangeBankAccount):
        raise WrongMoment("too_many", f"A club can be changed {MOST_EVENTS:,} times.")
    _apply(decision, command)
    after = decision.state
    if not any(after.holds(player) for player in after.members):
        raise WrongMoment("last_owner", "A club must keep an owner. Make another member an owner first.")
    for key, maker in after.keys.items():
        # An admin, who is no member, may have made it too.
        if state.holds(maker) and not after.holds(maker):
            decision.emit(e.KeyRevoked(None, key))
    return decision


def _apply(decision: ClubDecision, command: c.ClubCommand) -> None:
    state, via = decision.state, command.via
    match command:
        case c.AdoptSafeguards():
            if state.safeguarded_since is None:
                decision.emit(e.SafeguardsAdopted())
        case c.Rename():
            decision.emit(e.ClubRenamed(command.by, via=via), Secret(name=command.name))
        case c.ReplaceInvite():
            replaced = e.InviteReplaced(command.by, digest(command.invite), via=via)
            decision.emit(replaced, Secret(invite=command.invite))
        case c.ChangeSettings():
            if command.settings != state.settings:
                decision.emit(e.SettingsChanged(command.by, command.settings, via=via))
                check_stake(decision.state, command.settings.default_terms.per_point)
        case c.Join():
            _join(decision, command)
        case c.Leave():
            if state.member(command.player):
                decision.emit(e.MemberLeft(command.player, command.by, via=via))
        case c.ChangeRoles():
            roles = tuple(role for role in get_args(e.ClubRole) if role in command.roles)
            if (member := state.member(command.player)) and member.roles != roles:
                decision.emit(e.RolesChanged(command.player, command.by, roles, via=via))
        case c.ChangeSuspension():
            if state.members[command.player].suspended != command.suspended:
                decision.emit(e.SuspensionChanged(command.player, command.by, command.suspended, via=via))
        case c.NameSeason():
            if len(state.seasons) >= MOST_SEASONS:
                raise WrongMoment("too_many", f"A club may have {MOST_SEASONS} seasons.")
            named = e.SeasonNamed(command.by, command.since, command.before, via=via)
            decision.emit(named, Secret(name=command.name))
        case c.RemoveSeason():
            if command.season in state.seasons:
                decision.emit(e.SeasonRemoved(command.by, command.season, via=via))
        case c.MakeKey():
            decision.emit(e.KeyMade(command.by, command.key, via=via), Secret(name=command.name))
        case c.RevokeKey():
            # A key may be older than the record of keys, so it need not be among them.
            decision.emit(e.KeyRevoked(command.by, command.key, via=via))
        case c.ChangeBankAccount():
            if len(state.bank_changes.get(command.player, ())) >= MOST_BANK_CHANGES:
                raise WrongMoment(
                    "too_many", f"In one club, an IBAN can be changed {MOST_BANK_CHANGES} times."
                )
            decision.emit(e.BankAccountChanged(command.by, command.player, via=via))
        case _:
            assert_never(command)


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
    decision.emit(e.MemberJoined(command.player, command.added_by, via=command.via))


CLUB = Aggregate("club", e.ClubEvent, begin, evolve, decide)
