"""Check 3: the id and every revealed seed match the commitments, and yield the lot and the cards dealt."""

from collections.abc import Mapping, Sequence

from kingas_domain.cards import PACK, Cards
from kingas_domain.events import Secret
from kingas_domain.games.deal import dealt_hands
from kingas_domain.partija import events as e
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.proof.verifier.check_chain import is_hash
from kingas_domain.proof.verifier.verdict import Fault
from kingas_domain.shuffle import (
    SEEDS,
    arranged_commitment,
    commitment,
    cut,
    draw_first_dealer,
    partija_id,
    shuffled_pack,
)
from kingas_domain.values import SEATS, ZEROS


def check_shuffle(log: Sequence[PartijaEnvelope], secrets: Mapping[int, Secret]) -> Secret:
    """As much of the opening secret as the log reveals, with an empty seed and pack for each other deal."""
    opened = log[0].data
    if not isinstance(opened, e.PartijaOpened):
        raise Fault("shuffle", 1, "The first event is not partija_opened, so nothing is committed to.")
    dealing = _Dealing(log[0].stream, opened, secrets)
    dealing.check_commitments()
    for envelope in log:
        dealing.follow(envelope.seq, envelope.data)
    return Secret(seeds=tuple(dealing.seeds), packs=tuple(dealing.packs[1:]), first_dealer=dealing.lot)


class _Dealing:
    """Follows only the events that bear on the cards. Their order is the later checks' concern."""

    def __init__(self, partija: str, opened: e.PartijaOpened, secrets: Mapping[int, Secret]) -> None:
        self.partija, self.commitments, self.secrets = partija, opened.commitments, secrets
        self.arranged = opened.shuffle == "arranged"
        self.seeds = [""] * SEEDS
        self.packs: list[Cards] = [()] * SEEDS
        self.lot: int | None = None
        self.entropy = [""] * len(SEATS)
        self.dealer = self.cut_at = 0
        self.dealt: list[tuple[int, e.CardsDealt]] = []

    def check_commitments(self) -> None:
        given = self.commitments
        # A seed that served twice would be known before its second deal.
        if not len(given) == len(set(given)) == SEEDS or not all(map(is_hash, given)):
            raise Fault("shuffle", 1, f"The commitments are not {SEEDS} different hashes.")
        if self.partija != partija_id(given):
            raise Fault("shuffle", 1, "The partija's id does not come from these commitments.")
        if secret := self.secrets.get(1):
            chosen = (secret.first_dealer, *secret.packs) if self.arranged else (None,) * SEEDS
            if not len(secret.seeds) == len(chosen) == SEEDS:
                raise Fault("shuffle", 1, "The opening secret does not have a seed and a pack for each deal.")
            for number, (seed, arranged) in enumerate(zip(secret.seeds, chosen, strict=True)):
                self._check_seed(1, number, seed, arranged)

    def follow(self, seq: int, event: e.PartijaEvent) -> None:
        match event:
            case e.SeatTaken() if not self.seeds[0]:
                self.entropy[event.seat] = event.entropy
            case e.PartijaStarted():
                self._check_lot(seq, event)
            case e.DealStarted():
                self.dealer, self.cut_at, self.dealt = event.dealer, 0, []
            case e.PackCut():
                self.cut_at = event.at
            case e.CardsDealt():
                if not (self.arranged or self.cut_at):
                    raise Fault("shuffle", seq, "The cards are dealt from a pack that nobody has cut.")
                self.dealt.append((seq, event))
            case e.DealScored() | e.PartijaEnded() | e.PartijaVoided() if event.deal is not None:
                self._check_deal(seq, event.deal, event.seed or "", event.pack or ())

    def _check_seed(self, seq: int, number: int, seed: str, arranged: Cards | int | None) -> None:
        if not is_hash(seed):
            raise Fault("shuffle", seq, f"Seed {number} is not 32 bytes in hex.")
        if arranged is None and commitment(seed) != self.commitments[number]:
            raise Fault("shuffle", seq, f"Seed {number} is not the one that the server committed to.")
        if arranged is not None and arranged_commitment(seed, arranged) != self.commitments[number]:
            what = f"The pack of deal {number}" if number else "The first dealer"
            raise Fault("shuffle", seq, f"{what}, with its seed, is not the one that was arranged.")

    def _check_lot(self, seq: int, event: e.PartijaStarted) -> None:
        self._check_seed(seq, 0, event.seed, event.first_dealer if self.arranged else None)
        self.seeds[0] = event.seed
        if self.arranged:
            self.lot = event.first_dealer
        elif (drawn := draw_first_dealer(event.seed, self.partija, self.entropy)) != event.first_dealer:
            raise Fault(
                "shuffle",
                seq,
                f"The seed and the players' entropy make seat {drawn} the first dealer, "
                f"not seat {event.first_dealer}.",
            )

    def _check_deal(self, seq: int, number: int, seed: str, pack: Cards) -> None:
        self._check_seed(seq, number, seed, pack if self.arranged else None)
        if sorted(pack) != sorted(PACK):
            raise Fault("shuffle", seq, "The pack does not hold each of the 32 cards once.")
        if not self.arranged and pack != cut(
            shuffled_pack(seed, self.partija, number, self.entropy), self.cut_at
        ):
            cut_as = f"the cut at {self.cut_at}" if self.cut_at else "no cut"
            raise Fault("shuffle", seq, f"The seed, the players' entropy and {cut_as} give another pack.")
        self.seeds[number], self.packs[number] = seed, pack
        self._check_hands(pack)

    def _check_hands(self, pack: Cards) -> None:
        whole = dealt_hands(pack, self.dealer)
        had: Sequence[int] = ZEROS
        for seq, event in self.dealt:
            has = [had[seat] + event.counts[seat] for seat in SEATS]
            due = tuple(whole[seat][had[seat] : has[seat]] for seat in SEATS)
            if seq in self.secrets and self.secrets[seq].hands != due:
                raise Fault("shuffle", seq, "The hands dealt are not those that this deal's pack gives.")
            had = has
        self.dealt = []
