"""Opening a table: the terms, and the commitment to every shuffle."""

from kingas_domain.cards import PACK
from kingas_domain.errors import AgainstTheRules
from kingas_domain.events import Fact, Secret
from kingas_domain.partija.events import PartijaOpened
from kingas_domain.shuffle import arranged_commitment, commitment, partija_id
from kingas_domain.terms import DEALS, DISPUTE_WINDOW_S, RULESET, Clock, Rules, Stake, Visibility
from kingas_domain.values import Value


class OpenPartija(Value, frozen=True):
    opened_by: str
    # Thirteen seeds and the invite; for an arranged partija, also the first dealer and the packs.
    secret: Secret
    rules: Rules = Rules()
    stake: Stake | None = None
    clock: Clock | None = None
    visibility: Visibility = "private"
    dispute_window_s: int = DISPUTE_WINDOW_S


def open_partija(command: OpenPartija) -> tuple[str, Fact]:
    """The new partija's id, and its first event."""
    secret, clock = command.secret, command.clock
    if secret.first_dealer is None:
        commitments = tuple(map(commitment, secret.seeds))
        # Without a clock, whoever is losing money could stall for ever.
        if command.stake and not clock:
            clock = Clock()
    else:
        if len(secret.packs) != DEALS or any(sorted(pack) != sorted(PACK) for pack in secret.packs):
            raise AgainstTheRules("bad_pack", "An arranged partija takes twelve packs of all 32 cards.")
        commitments = (
            arranged_commitment(secret.seeds[0], secret.first_dealer),
            *map(arranged_commitment, secret.seeds[1:], secret.packs),
        )
    opened = PartijaOpened(
        ruleset=RULESET,
        opened_by=command.opened_by,
        rules=command.rules,
        stake=command.stake,
        clock=clock,
        visibility=command.visibility,
        dispute_window_s=command.dispute_window_s,
        shuffle="committed" if secret.first_dealer is None else "arranged",
        commitments=commitments,
        safeguarded=True,
    )
    return partija_id(commitments), Fact(opened, secret)
