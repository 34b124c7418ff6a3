import json

import pytest

from kingas_domain import read_record, verify
from kingas_domain.partija.commands import LeaveSeat, TakeSeat
from tests.domain.proof.forging import record_of
from tests.support.offline import PLAYERS, OfflinePartija


@pytest.mark.parametrize(
    ("entropy", "said"),
    [
        (["a", "b", "c", "d"], "and the players' entropy."),
        (["a", "", "c", "d"], "and the entropy of seats 0, 2 and 3; seat 1 gave no entropy."),
        (
            ["", "", "", ""],
            "alone: seats 0, 1, 2 and 3 gave no entropy, so the server could have chosen the cards.",
        ),
    ],
)
def test_the_verdict_says_which_seats_gave_no_entropy(entropy, said):
    partija = OfflinePartija(7, players=())
    # The entropy of someone who has left counts for nothing.
    partija.do(TakeSeat("x", 1, "gone"))
    partija.do(LeaveSeat(1, "x"))
    for player, given in zip(PLAYERS, entropy, strict=True):
        partija.do(TakeSeat(player, entropy=given))
    verdict = verify(read_record(json.dumps(record_of(partija))))
    assert verdict.ok
    assert verdict.checks[2].detail.endswith(f"come from the committed seeds {said}")
