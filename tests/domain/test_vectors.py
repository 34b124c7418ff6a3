import pytest
from msgspec import convert, to_builtins
from msgspec.structs import replace

from kingas_domain.canonical import digest
from kingas_domain.chain import Head, seal
from kingas_domain.events import Fact, Secret
from kingas_domain.partija.events import CardPlayed
from kingas_domain.receipt import Signer, is_signed
from kingas_domain.shuffle import (
    arranged_commitment,
    commitment,
    draw_first_dealer,
    partija_id,
    shuffled_pack,
)
from tests.support.cases import VECTORS


def test_the_id_comes_from_the_commitments():
    commitments = [commitment(bytes([number] * 32).hex()) for number in range(13)]
    assert commitments == VECTORS["partija_id"]["commitments"]
    assert partija_id(commitments) == VECTORS["partija_id"]["id"]


def test_an_arranged_pack_is_committed_to_with_its_seed():
    vector = VECTORS["arranged_commitment"]
    assert arranged_commitment(vector["seed"], tuple(vector["pack"])) == vector["commitment"]


def test_a_seed_gives_the_lot_and_the_packs():
    vector = VECTORS["shuffle"]
    seed, partija, entropy = vector["seed"], vector["partija"], vector["entropy"]
    assert commitment(seed) == vector["commitment"]
    assert draw_first_dealer(seed, partija, entropy) == vector["first_dealer_as_seed_0"]
    for deal in (1, 12):
        assert " ".join(shuffled_pack(seed, partija, deal, entropy)) == vector[f"pack_as_seed_{deal}"]


@pytest.mark.parametrize("event", VECTORS["chain"], ids=lambda event: event["type"])
def test_an_envelope_hashes_as_its_vector(event):
    assert digest({name: event[name] for name in event.keys() - {"hash", "secret"}}) == event["hash"]


def test_sealing_gives_the_vectors_hash_and_seal():
    played, disputed = VECTORS["chain"]
    event = convert(played["data"], CardPlayed)
    facts = [Fact(event), Fact(event, Secret(reason=disputed["secret"]["reason"]))]
    first, second = seal("example", Head(), played["at"], facts, lambda: disputed["secret"]["salt"])
    assert first.hash == played["hash"]
    assert f'"prev":"{disputed["prev"]}","sealed":"{disputed["sealed"]}"' in second.body.decode()


def test_a_receipt_is_signed_as_its_vector():
    expected = VECTORS["receipt"]["receipt"]
    signer = Signer(bytes.fromhex(VECTORS["receipt"]["example_private_key"]))
    receipt = signer.receipt("example", Head(2, expected["hash"]), expected["at"])
    assert to_builtins(receipt) == expected
    assert is_signed(receipt)
    assert not is_signed(replace(receipt, seq=3))
