import pytest

from tests.support.api import example_partija
from tests.support.cases import EXAMPLE, EXAMPLE_MOVES
from tests.support.server import Server
from tests.support.waiting import eventually


@pytest.mark.slow
def test_the_example_settles_and_replays_the_same_after_a_crash(tmp_path):
    with Server(None, None, data_dir=tmp_path / "data") as server:
        partija = example_partija(server, over_http=True)
        reader, view = partija.players[0], partija.view()
        assert view["status"] == "finished"
        assert view["scores"] == [deal["scores"] for deal in EXAMPLE["deals"]]
        assert view["settlement"]["amounts"] == [56, -48, -20, 12]
        frames = reader.items(f"{partija.path}/replay")
        assert [frame["move"] and frame["move"]["move"] for frame in frames] == [*EXAMPLE_MOVES, None]

        server.kill()
        server.start()

        assert reader.items(f"{partija.path}/replay") == frames
        sheet = {member: view[member] for member in ("status", "seats", "scores", "totals", "settlement")}
        sheet |= {"away": [], "ended": None}
        eventually(lambda: reader.get(f"{partija.path}/scoreboard") == sheet)
