"""Records that a server once gave. If one of these fails, mend the code and never the file."""

from pathlib import Path
from typing import get_args

import pytest

from kingas_domain import frames, read_receipt, read_record, verify
from kingas_domain.partija.events import PartijaEvent
from tests.domain.proof.forging import KEY

FOLDER = Path(__file__).parents[2] / "fixtures/records"
EXPECTED = {
    "shuffled": ("finished", 371, (305, 85, -495, 105)),
    "ruled": ("finished", 366, (88, -80, -20, 12)),
    "voided": ("void", 47, None),
    "unfinished": ("playing", 48, None),
    "cancelled": ("cancelled", 0, None),
    "ended": ("finished", 41, (16, -48, 0, 32)),
    "rematch": ("finished", 1, (0, 0, 0, 0)),
    "idle": ("finished", 40, (0, 0, 0, 0)),
    "restored": ("void", 38, None),
    "missed": ("void", 3, None),
    "accepted": ("playing", 34, None),
    "heard": ("playing", 34, None),
}


def frozen(name):
    return read_record((FOLDER / f"{name}.json").read_bytes())


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.json")))
def test_a_frozen_record_still_verifies_and_replays(name):
    verdict = verify(frozen(name), keys=[KEY])
    assert verdict.failure is None
    amounts = verdict.settlement and verdict.settlement.amounts
    assert (verdict.status, len(frames(frozen(name))), amounts) == EXPECTED[name]


def test_a_frozen_receipt_still_matches_its_record():
    receipt = read_receipt((FOLDER / "ruled.receipt").read_bytes())
    assert receipt.seq < len(frozen("ruled").events)
    assert verify(frozen("ruled"), receipts=[receipt]).ok


def test_every_type_of_event_is_in_some_frozen_record():
    found = {event["type"] for name in EXPECTED for event in frozen(name).events}
    assert found == {event.type for event in get_args(PartijaEvent)}
