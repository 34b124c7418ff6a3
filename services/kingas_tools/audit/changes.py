"""The review of what no hash covers: keys, names and link codes, each beside what the last audit saw."""

from collections.abc import Iterable, Iterator, Mapping

from kingas_client.wire.books import IssuedLinkCode
from kingas_domain import Receipt
from kingas_domain.proof.audit.review import ReviewItem
from kingas_domain.text import isolate
from kingas_tools.audit.scope import Checkpoint, Seen

# Each account's largest balance, without its sign, and that one's currency.
AtStake = Mapping[str, tuple[int, str | None]]
_NOTHING = (0, None)


def signing_keys(checkpoint: Receipt, listed: list[str], since: Checkpoint | None) -> Iterator[ReviewItem]:
    said = []
    if since is None:
        if len(listed) > 1:
            said.append(f"The server has signed with {len(listed)} keys: {', '.join(listed)}.")
    else:
        known = {since.key, *(since.seen.signing_keys if since.seen else ())}
        if checkpoint.key != since.key:
            said.append(f"The ledger is now signed by {checkpoint.key}. Last time it was by {since.key}.")
        said += [f"The signing key {key} is new." for key in listed if key not in {*known, checkpoint.key}]
        said += [f"The signing key {key} is no longer listed." for key in sorted(known - set(listed))]
    if said:
        yield ReviewItem(["changed_key"], " ".join(said))


def staff_keys(earlier: Seen, now: Seen) -> Iterator[ReviewItem]:
    for id, key in now.staff_keys.items():
        if (was := earlier.staff_keys.get(id)) is None:
            yield ReviewItem(["changed_key"], f"A new key has the role {key.role}.", about=[id])
        elif (was.role, was.name) != (key.role, key.name):
            detail = f"This {key.role}'s key was that of the {was.role} {isolate(was.name or '')}."
            yield ReviewItem(["changed_key"], detail, about=[id])
        if was and was.revoked != key.revoked:
            state = "has been revoked" if key.revoked else "is no longer revoked"
            yield ReviewItem(["changed_key"], f"This {key.role}'s key {state}.", about=[id])


def names(earlier: Seen, now: Seen, at_stake: AtStake) -> Iterator[ReviewItem]:
    changed = {id: was for id, was in earlier.names.items() if now.names.get(id, was) != was}
    given_up = {was: id for id, was in changed.items()}
    for id, was in changed.items():
        if (name := now.names[id]) is None:
            detail = f"{isolate(was or '')} has been erased."
        else:
            taken = f", which was the name of {given_up[name]}" if name in given_up else ""
            detail = f"{isolate(was) if was else 'An erased player'} is now called {isolate(name)}{taken}."
        yield ReviewItem(["changed_name"], detail, *at_stake.get(id, _NOTHING), about=[id])


def link_codes(
    codes: Iterable[IssuedLinkCode], earlier: Seen | None, at_stake: AtStake
) -> Iterator[ReviewItem]:
    for code in codes:
        if earlier is None or earlier.link_codes.get(code.id) != bool(code.used_at):
            used = f"It was used at {code.used_at}." if code.used_at else "It has not been used."
            yield ReviewItem(
                ["link_code"],
                f"A link code was issued for another's account. {used}",
                *at_stake.get(code.player, _NOTHING),
                at=code.issued_at,
                by=code.issued_by,
                about=[code.player],
            )
