import json

import pytest

from kingas_domain import NotSound, frames, read_record
from kingas_domain.partija.view import view_of
from tests.domain.proof.forging import NAMES, record_of
from tests.domain.proof.partijas import cancelled, ruled, unfinished, voided
from tests.support.offline import OfflinePartija


def frames_of(record, **options):
    return frames(read_record(json.dumps(record)), **options)


def test_a_seats_frames_are_the_views_that_it_had_in_play():
    partija, seen = OfflinePartija(9), []
    while partija.state.in_play:
        seen.append(view_of(partija.state, partija.head, NAMES, 2))
        partija.move_at_random()
    seen.append(view_of(partija.state, partija.head, NAMES, 2))
    assert [frame.view for frame in frames_of(record_of(partija), seat=2)] == seen


def test_a_deals_frames_show_all_hands_and_the_legal_moves():
    played = frames_of(ruled(), deal=2)
    assert [frame.turn for frame in played] == list(range(32, 64))
    for frame in played:
        assert frame.move.move in frame.view.legal_moves
        assert frame.move.move.card in frame.view.deal.hands[frame.move.seat]


@pytest.mark.parametrize("seat", [None, 0])
def test_the_deal_in_play_is_seen_as_by_an_onlooker(seat):
    played = frames_of(unfinished(), deal=9, seat=seat)
    assert len(played) == 23
    assert {(f.view.deal.hand, f.view.deal.hands, f.view.legal_moves) for f in played} == {(None, None, ())}


def test_a_voided_deal_is_open_and_a_cancelled_table_has_no_frames():
    assert sum(map(len, frames_of(voided(), deal=2)[1].view.deal.hands)) == 32
    assert frames_of(cancelled()) == []


def test_a_record_that_is_not_sound_is_not_replayed():
    with pytest.raises(NotSound) as error:
        frames_of(ruled() | {"events": ruled()["events"][1:]})
    assert (error.value.failure.check, error.value.failure.seq) == ("chain", 1)


@pytest.mark.parametrize("options", [{"deal": 13}, {"deal": 0}, {"seat": 4}, {"seat": -1}], ids=str)
def test_a_deal_or_seat_out_of_range_is_refused(options):
    with pytest.raises(ValueError, match=r"is \d to"):
        frames_of(ruled(), **options)
