"""304 for what has not changed, and for nothing else."""

import pytest

from tests.support.api import example_partija, refusal

pytestmark = pytest.mark.slow

TAGGED = ["record", "replay", "replay/3", "deals/1"]


def again(caller, path, earlier, **query):
    return caller.send("GET", path, headers={"If-None-Match": earlier.headers["etag"]}, **query)


@pytest.fixture(scope="module")
def finished(server):
    return example_partija(server)


@pytest.mark.parametrize("part", TAGGED)
def test_a_reader_who_has_the_answer_gets_304_and_a_stranger_with_its_tag_404(server, finished, part):
    ona, path = finished.players[0], f"{finished.path}/{part}"
    first = ona.send("GET", path)
    second = again(ona, path, first)
    assert (first.status_code, second.status_code, second.content) == (200, 304, b"")
    assert second.headers["etag"] == first.headers["etag"]
    assert first.headers["cache-control"] == second.headers["cache-control"] == "private, no-cache"
    assert refusal(again(server.player(), path, first)) == (404, "not_found")


@pytest.mark.parametrize("query", [{"seat": 1}, {"deal": 2}, {"after": 5}, {"limit": 7}])
def test_each_page_of_a_replay_has_a_tag_of_its_own(finished, query):
    ona, path = finished.players[0], f"{finished.path}/replay"
    assert again(ona, path, ona.send("GET", path), **query).status_code == 200


@pytest.mark.parametrize("part", ["record", "replay", "replay/3"])
def test_a_new_name_changes_the_tag(finished, part):
    ona, path, name = finished.players[0], f"{finished.path}/{part}", f"Ona of {part}"
    first = ona.send("GET", path)
    ona.put(f"/v1/players/{ona.id}/name", {"name": name})
    assert name in again(ona, path, first).text


def test_a_reasons_reader_a_ruling_and_an_erasure_each_change_the_tag(server):
    partija, arbiter = example_partija(server, visibility="public"), server.staff("arbiter")
    ona, jonas = partija.players[0], server.player("Onlooker")
    record, deal = f"{partija.path}/record", f"{partija.path}/deals/1"
    dispute = ona.post(f"{partija.path}/disputes", {"deal": 1, "reason": "Slapta"})["id"]
    own, scored = ona.send("GET", record), ona.send("GET", deal)
    others = again(jonas, record, own)
    assert ("Slapta" in own.text, others.status_code, "Slapta" in others.text) == (True, 200, False)

    ruling = {"outcome": "adjusted", "scores": [-3, -2, -2, -1], "reason": "Taip"}
    arbiter.post(f"/v1/disputes/{dispute}/ruling", ruling)
    assert again(ona, deal, scored).json()["ruled_scores"] == ruling["scores"]
    ruled = again(jonas, record, others)
    assert "Slapta" in ruled.text

    # What erasure does to a text whose author has no seat here, so that no name changes with it.
    server.sql("DELETE FROM secrets WHERE author = %s", [ona.id])
    erased = again(jonas, record, ruled)
    assert (erased.status_code, "Slapta" in erased.text) == (200, False)


def test_a_replay_of_a_deal_in_play_is_its_seats_own_and_is_never_stored(server):
    partija = example_partija(server, moves=5)
    (ona, jonas), path = partija.players[:2], f"{partija.path}/replay"
    first = ona.send("GET", path)
    assert first.headers["cache-control"] == "no-store"
    assert [again(it, path, first).status_code for it in (ona, jonas)] == [304, 200]
    partija.play(until=lambda view: view["turn"] == 6)
    assert len(again(ona, path, first).json()["items"]) == len(first.json()["items"]) + 1
